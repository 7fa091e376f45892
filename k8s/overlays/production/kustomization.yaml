# Three NATS nodes and two replicas of each service. Replace every example.com.
namespace: wulin
resources: [../../base]

# Also: backup, external-secrets, keda, paladin, prometheus, webhook and witnesses.
components:
  - ../../components/nats-tls  # or existing-nats

images:
  - {name: wulin, newName: registry.example.com/wulin, newTag: 0.1.0}

configMapGenerator:
  - name: wulin
    behavior: merge
    literals:
      - WULIN_PUBLIC_URL=https://wulin.example.com
      - WULIN_MAIL_DOMAIN=wulin.example.com
      - WULIN_RELAY_URL=smtp://relay.example.com:587
      # Narrow this to the network of your ingress controller's pods.
      - WULIN_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

patches:
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: wulin.example.com}
      - {op: add, path: /spec/tls, value: [{hosts: [wulin.example.com], secretName: wulin-tls}]}
  - target: {kind: Service, name: smtp}
    # Local keeps the sender's own address.
    patch: |
      - {op: add, path: /spec/type, value: LoadBalancer}
      - {op: add, path: /spec/externalTrafficPolicy, value: Local}
