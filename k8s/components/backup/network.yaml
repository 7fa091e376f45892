apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: backup
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: backup}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
