# TLS for NATS's clients and between its nodes, with the certificate in the Secret `nats-tls`.
# The one that deploy/apply-secrets makes lasts ten years. One from cert-manager needs the names
# `nats` and `*.nats-peers`, for server and client use.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: wulin
    behavior: merge
    literals: [WULIN_NATS_CA_FILE=/nats-tls/ca.crt]
patches:
  - path: nats.yaml
