configMapGenerator:
  - name: nats
    files: [single.conf, cluster.conf, users.conf]
