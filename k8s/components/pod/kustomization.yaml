# What every pod that runs Wulin's image has: the restricted standard and a read-only root.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: pod.yaml
    target: {kind: Deployment|StatefulSet|Job}
