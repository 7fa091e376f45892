# Encrypted backups in an S3-compatible store. Make a ConfigMap `backup` with BACKUP_URL, BACKUP_TO
# and BACKUP_KEEP, and put the store's AWS_* variables in the Secret `backup`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cronjobs.yaml, network.yaml]
patches:
  - path: pod.yaml
    target: {kind: CronJob}
