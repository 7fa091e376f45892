resources:
  - namespace.yaml
  - network.yaml
  - nats
  - setup
  - gateway
  - arena-sim
  - diagnostics
  - replay-store
  - mail-ingress
  - npc-agent
  - mail-egress
  - vault
  - pal-bridge-proxy

configMapGenerator:
  - name: wulin
    literals:
      - WULIN_NATS_URL=nats://nats:4222
