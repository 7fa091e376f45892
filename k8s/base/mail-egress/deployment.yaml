apiVersion: apps/v1
kind: Deployment
metadata:
  name: mail-egress
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: mail-egress}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mail-egress}
    spec:
      containers:
        - name: wulin
          args: [serve, mail-egress]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: mail-egress}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 256Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mail-egress
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: mail-egress}
