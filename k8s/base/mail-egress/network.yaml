apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mail-egress
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mail-egress}
  policyTypes: [Egress]
  egress:
    # The relay.
    - ports: [{port: 25}, {port: 465}, {port: 587}]
