apiVersion: apps/v1
kind: Deployment
metadata:
  name: diagnostics
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  # A new replica folds the whole log before it is ready.
  progressDeadlineSeconds: 3600
  selector:
    matchLabels: {app.kubernetes.io/name: diagnostics}
  template:
    metadata:
      labels: {app.kubernetes.io/name: diagnostics}
    spec:
      containers:
        - name: wulin
          args: [serve, diagnostics]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: diagnostics}
          resources:
            requests: {cpu: 100m, memory: 96Mi}
            limits: {memory: 384Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: diagnostics
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: diagnostics}
