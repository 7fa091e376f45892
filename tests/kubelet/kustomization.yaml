# The laptop overlay with backups, and with the patience that an emulated node needs.
namespace: wulin
resources: [../../k8s/overlays/laptop]
components: [../../k8s/components/backup]

configMapGenerator:
  - name: wulin
    behavior: merge
    # The ladder would keep the node busy.
    literals: [WULIN_LADDER=false]

patches:
  # Every service, but not NATS.
  - target: {kind: Deployment|StatefulSet, name: "[^n].*|npc-agent"}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/startupProbe/periodSeconds, value: 15}
      - {op: replace, path: /spec/template/spec/containers/0/startupProbe/timeoutSeconds, value: 15}
      - {op: replace, path: /spec/template/spec/containers/0/readinessProbe/periodSeconds, value: 20}
      - {op: replace, path: /spec/template/spec/containers/0/readinessProbe/timeoutSeconds, value: 20}
      - {op: add, path: /spec/template/spec/containers/0/livenessProbe/periodSeconds, value: 60}
      - {op: replace, path: /spec/template/spec/containers/0/livenessProbe/timeoutSeconds, value: 20}
      - {op: replace, path: /spec/template/spec/containers/0/livenessProbe/failureThreshold, value: 20}
      - {op: replace, path: /spec/template/spec/terminationGracePeriodSeconds, value: 600}
  - target: {kind: CronJob}
    patch: |
      - {op: add, path: /spec/suspend, value: true}
