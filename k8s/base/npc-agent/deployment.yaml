apiVersion: apps/v1
kind: Deployment
metadata:
  name: npc-agent
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: npc-agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: npc-agent}
    spec:
      containers:
        - name: wulin
          args: [serve, npc-agent]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: npc-agent}
          resources:
            requests: {cpu: 100m, memory: 320Mi}
            limits: {memory: 768Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: npc-agent
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: npc-agent}
