apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: vault
spec:
  # Never more: each replica would have keys of its own.
  replicas: 1
  serviceName: vault
  selector:
    matchLabels: {app.kubernetes.io/name: vault}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vault}
    spec:
      containers:
        - name: wulin
          args: [serve, vault]
          envFrom:
            - configMapRef: {name: wulin}
            - secretRef: {name: vault}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 256Mi}
          env:
            - {name: WULIN_VAULT_DIR, value: /vault/keys}
          volumeMounts:
            - {name: vault, mountPath: /vault}
  volumeClaimTemplates:
    - metadata: {name: vault}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
