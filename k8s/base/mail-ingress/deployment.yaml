apiVersion: apps/v1
kind: Deployment
metadata:
  name: mail-ingress
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: mail-ingress}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mail-ingress}
    spec:
      containers:
        - name: wulin
          args: [serve, mail-ingress]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: mail-ingress}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 768Mi}
          ports:
            - {name: smtp, containerPort: 2525}
          lifecycle:
            # New connections keep coming until every node has heard that this pod is leaving.
            preStop: {sleep: {seconds: 5}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mail-ingress
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: mail-ingress}
