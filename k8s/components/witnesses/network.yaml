apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: witnesses
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: replay-store}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
