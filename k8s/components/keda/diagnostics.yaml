apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: diagnostics
spec:
  scaleTargetRef: {name: diagnostics}
  # Never none: it also answers requests.
  minReplicaCount: 2
  maxReplicaCount: 4
  triggers:
    - type: metrics-api
      metadata:
        url: http://diagnostics-metrics.wulin.svc:9090/metrics
        format: prometheus
        valueLocation: wulin_reaction_lag{reaction="diagnostics-diagnose"}
        targetValue: "100"
---
apiVersion: v1
kind: Service
metadata:
  name: diagnostics-metrics
spec:
  selector: {app.kubernetes.io/name: diagnostics}
  ports:
    - {name: health, port: 9090}
