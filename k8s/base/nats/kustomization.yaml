resources: [statefulset.yaml, network.yaml, ../../../deploy/nats]
