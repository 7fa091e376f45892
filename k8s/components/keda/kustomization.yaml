# Scale on consumer lag. Every replica reports the whole consumer's lag, so KEDA may ask any.
# It needs KEDA 2.17 or newer, and its addresses name the namespace `wulin`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [arena-sim.yaml, npc-agent.yaml, diagnostics.yaml]
patches:
  # Or each apply would undo the autoscaler's work.
  - target: {kind: Deployment, name: arena-sim|npc-agent|diagnostics}
    patch: |
      - {op: remove, path: /spec/replicas}
