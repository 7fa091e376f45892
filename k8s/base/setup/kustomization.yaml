resources: [job.yaml]
components: [../../components/pod]
configMapGenerator:
  - name: setup
    literals: [LOG_REPLICAS=3, LOG_MAX_BYTES=10000000000]
