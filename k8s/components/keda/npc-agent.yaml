apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: npc-agent
spec:
  scaleTargetRef: {name: npc-agent}
  # Never none: it also answers requests.
  minReplicaCount: 2
  maxReplicaCount: 8
  triggers:
    - type: metrics-api
      metadata:
        url: http://npc-agent-metrics.wulin.svc:9090/metrics
        format: prometheus
        valueLocation: wulin_reaction_lag{reaction="npc-agent-turns"}
        targetValue: "16"
---
apiVersion: v1
kind: Service
metadata:
  name: npc-agent-metrics
spec:
  selector: {app.kubernetes.io/name: npc-agent}
  ports:
    - {name: health, port: 9090}
