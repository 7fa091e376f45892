resources: [statefulset.yaml]
components: [../../components/service]
