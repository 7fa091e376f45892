# TLS for NATS's clients and between its nodes, with the certificate in the Secret `nats-tls`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: wulin
    behavior: merge
    literals: [WULIN_NATS_CA_FILE=/nats-tls/ca.crt]
patches:
  - path: nats.yaml
