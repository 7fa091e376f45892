apiVersion: v1
kind: Service
metadata:
  name: smtp
spec:
  selector: {app.kubernetes.io/name: mail-ingress}
  ports:
    - {name: smtp, port: 25, targetPort: smtp}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mail-ingress
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mail-ingress}
  ingress:
    - ports: [{port: 2525}]
