apiVersion: apps/v1
kind: Deployment
metadata:
  name: replay-store
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  # A new replica folds the whole log before it is ready.
  progressDeadlineSeconds: 3600
  selector:
    matchLabels: {app.kubernetes.io/name: replay-store}
  template:
    metadata:
      labels: {app.kubernetes.io/name: replay-store}
    spec:
      containers:
        - name: wulin
          args: [serve, replay-store]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: replay-store}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          env:
            - {name: WULIN_SEAL_KEY_FILE, value: /seal/seal.key}
          volumeMounts:
            # The whole Secret and no subPath, so that a new key arrives without a restart.
            - {name: seal-key, mountPath: /seal, readOnly: true}
      volumes:
        - name: seal-key
          secret: {secretName: seal-key, defaultMode: 0440}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: replay-store
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: replay-store}
