resources: [deployment.yaml, network.yaml]
components: [../../components/service]
