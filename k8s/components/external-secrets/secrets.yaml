apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: nats}
spec: {dataFrom: [{extract: {key: wulin/nats}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: nats-tls}
spec: {dataFrom: [{extract: {key: wulin/nats-tls}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: seal-key}
spec: {dataFrom: [{extract: {key: wulin/seal-key}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: setup}
spec: {dataFrom: [{extract: {key: wulin/setup}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: operator}
spec: {dataFrom: [{extract: {key: wulin/operator}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: backup}
spec: {dataFrom: [{extract: {key: wulin/backup}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: gateway}
spec: {dataFrom: [{extract: {key: wulin/gateway}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: arena-sim}
spec: {dataFrom: [{extract: {key: wulin/arena-sim}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: diagnostics}
spec: {dataFrom: [{extract: {key: wulin/diagnostics}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: replay-store}
spec: {dataFrom: [{extract: {key: wulin/replay-store}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: mail-ingress}
spec: {dataFrom: [{extract: {key: wulin/mail-ingress}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: npc-agent}
spec: {dataFrom: [{extract: {key: wulin/npc-agent}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: mail-egress}
spec: {dataFrom: [{extract: {key: wulin/mail-egress}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: vault}
spec: {dataFrom: [{extract: {key: wulin/vault}}]}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: pal-bridge-proxy}
spec: {dataFrom: [{extract: {key: wulin/pal-bridge-proxy}}]}
