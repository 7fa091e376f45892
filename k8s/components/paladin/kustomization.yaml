# Chinese Paladin. Point the image `sdlpal-engine` at your own: see docs/paladin-engine.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: engine.yaml
configMapGenerator:
  - name: wulin
    behavior: merge
    literals: [WULIN_PAL_OPERATOR_ONLY=true]
