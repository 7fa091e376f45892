# Nothing gets in or out, but for DNS and what another policy opens.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: wulin}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {wulin/monitoring: "true"}
      ports: [{port: 9090}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: nats}
      ports: [{port: 4222}]
    - to:
        - namespaceSelector:
            matchLabels: {wulin/monitoring: "true"}
      ports: [{port: 4318}]
