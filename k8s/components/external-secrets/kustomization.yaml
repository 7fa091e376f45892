# Each Secret from the key wulin/NAME of the ClusterSecretStore `wulin`, for External Secrets 0.17
# or newer. A Secret stays when its key or its ExternalSecret goes.
# Store there, as JSON, the fields of the Secrets that deploy/apply-secrets made.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [secrets.yaml]
patches:
  - target: {kind: ExternalSecret}
    patch: |
      - {op: add, path: /spec/secretStoreRef, value: {kind: ClusterSecretStore, name: wulin}}
      - {op: add, path: /spec/target, value: {creationPolicy: Orphan, deletionPolicy: Retain}}
