configMapGenerator:
  - name: nats
    files: [single.conf, cluster.conf, cluster-tls.conf, routes.conf, users.conf]
