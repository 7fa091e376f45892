# For the Prometheus Operator: scrape every service, and load the alert rules.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [monitor.yaml, rules.yaml]
