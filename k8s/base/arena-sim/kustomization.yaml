resources: [deployment.yaml]
components: [../../components/service]
