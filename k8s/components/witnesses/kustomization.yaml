# Ask witnesses to cosign. Make a ConfigMap `witnesses` that has your policy as `policy.txt`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
patches:
  - path: replay-store.yaml
