apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  template:
    spec:
      containers:
        - name: nats
          env:
            - {name: NATS_CONFIG, value: cluster-tls.conf}
            - {name: NATS_CA_FILE, value: /nats-tls/ca.crt}
            - {name: NATS_CERT_FILE, value: /nats-tls/tls.crt}
            - {name: NATS_KEY_FILE, value: /nats-tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /nats-tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: nats-tls, defaultMode: 0440}
