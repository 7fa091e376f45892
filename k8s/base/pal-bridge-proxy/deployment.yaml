apiVersion: apps/v1
kind: Deployment
metadata:
  name: pal-bridge-proxy
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: pal-bridge-proxy}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pal-bridge-proxy}
    spec:
      containers:
        - name: wulin
          args: [serve, pal-bridge-proxy]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: pal-bridge-proxy}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 256Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pal-bridge-proxy
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: pal-bridge-proxy}
