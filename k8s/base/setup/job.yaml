apiVersion: batch/v1
kind: Job
metadata:
  name: setup
  # Argo CD would call the finished Job missing, and neither it nor Flux could change a running one.
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  # A Job cannot be changed, so it leaves, and the next apply runs it anew.
  ttlSecondsAfterFinished: 60
  backoffLimit: 20
  template:
    metadata:
      labels: {app.kubernetes.io/name: setup}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: wulin
          args: [setup, --replicas, $(LOG_REPLICAS), --max-bytes, $(LOG_MAX_BYTES)]
          envFrom:
            - configMapRef: {name: wulin}
            - configMapRef: {name: setup}
            - secretRef: {name: setup}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 256Mi}
