# Use a NATS cluster of your own, over TLS. Set WULIN_NATS_URL, and make a ConfigMap `nats-ca`
# that has its authority's certificate as `ca.crt`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: wulin
    behavior: merge
    literals: [WULIN_NATS_CA_FILE=/nats-ca/ca.crt]
patches:
  - target: {name: nats|nats-peers}
    patch: |
      $patch: delete
      kind: Any
      metadata: {name: any}
  - target: {kind: NetworkPolicy, name: services}
    patch: |
      - {op: remove, path: /spec/egress/0/to}
