# One replica of everything, on kind, k3d or minikube. Replies land in mail-egress's /data/outbox.
namespace: wulin
resources: [../../base]

configMapGenerator:
  - name: wulin
    behavior: merge
    literals:
      - WULIN_PUBLIC_URL=http://127.0.0.1:8080
      - WULIN_VERIFY_SENDERS=false
  - name: setup
    behavior: merge
    literals: [LOG_REPLICAS=1, LOG_MAX_BYTES=1000000000]

patches:
  - path: nats.yaml
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/replicas, value: 1}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 20m}
