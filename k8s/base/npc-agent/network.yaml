apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: npc-agent
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: npc-agent}
  policyTypes: [Egress]
  egress:
    # The model's provider.
    - ports: [{port: 443}]
