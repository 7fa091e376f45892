apiVersion: v1
kind: Service
metadata:
  name: mail-webhook
spec:
  selector: {app.kubernetes.io/name: mail-ingress}
  ports:
    - {name: http, port: 80, targetPort: 8025}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mail-webhook
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mail-ingress}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {wulin/ingress: "true"}
      ports: [{port: 8025}]
