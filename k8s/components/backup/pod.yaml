# As components/pod, whose patch cannot reach the pod of a CronJob. A test keeps them alike.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: any
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {app.kubernetes.io/name: backup, app.kubernetes.io/part-of: wulin}
        spec:
          restartPolicy: Never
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
              envFrom:
                - configMapRef: {name: wulin}
                - configMapRef: {name: backup}
                - secretRef: {name: operator}
                - secretRef: {name: backup}
              resources:
                requests: {cpu: 100m, memory: 192Mi}
                limits: {memory: 768Mi}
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
            - name: nats-tls
              secret: {secretName: nats-tls, optional: true, items: [{key: ca.crt, path: ca.crt}]}
            - name: nats-ca
              configMap: {name: nats-ca, optional: true}
