# What every service has besides: probes, metrics, time to drain, and replicas on different nodes.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../pod]
patches:
  - path: service.yaml
    target: {kind: Deployment|StatefulSet}
