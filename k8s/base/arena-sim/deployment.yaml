apiVersion: apps/v1
kind: Deployment
metadata:
  name: arena-sim
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: arena-sim}
  template:
    metadata:
      labels: {app.kubernetes.io/name: arena-sim}
    spec:
      containers:
        - name: wulin
          args: [serve, arena-sim]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: arena-sim}
          resources:
            requests: {cpu: "1", memory: 192Mi}
            limits: {memory: 768Mi}
          env:
            # One worker fills one core. For more matches, add replicas.
            - {name: WULIN_WORKERS, value: "1"}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: arena-sim
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: arena-sim}
