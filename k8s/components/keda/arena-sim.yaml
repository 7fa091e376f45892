apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: arena-sim
spec:
  scaleTargetRef: {name: arena-sim}
  # Never none: it also answers requests.
  minReplicaCount: 2
  maxReplicaCount: 16
  triggers:
    - type: metrics-api
      metadata:
        url: http://arena-sim-metrics.wulin.svc:9090/metrics
        format: prometheus
        valueLocation: wulin_reaction_lag{reaction="arena-sim-play"}
        targetValue: "20"
---
apiVersion: v1
kind: Service
metadata:
  name: arena-sim-metrics
spec:
  selector: {app.kubernetes.io/name: arena-sim}
  ports:
    - {name: health, port: 9090}
