apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: wulin
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: wulin}
  podMetricsEndpoints:
    - {port: health, interval: 30s}
