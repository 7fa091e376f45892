apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/part-of: wulin}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: wulin
          image: wulin:0.1.0
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: nats-tls, mountPath: /nats-tls, readOnly: true}
            - {name: nats-ca, mountPath: /nats-ca, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        # NATS's authority, for the components nats-tls and existing-nats. Never its key.
        - name: nats-tls
          secret: {secretName: nats-tls, optional: true, items: [{key: ca.crt, path: ca.crt}]}
        - name: nats-ca
          configMap: {name: nats-ca, optional: true}
