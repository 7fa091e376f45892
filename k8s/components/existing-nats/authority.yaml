apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: wulin
          env:
            - {name: WULIN_NATS_CA_FILE, value: /nats-ca/ca.crt}
          volumeMounts:
            - {name: nats-ca, mountPath: /nats-ca, readOnly: true}
      volumes:
        - name: nats-ca
          configMap: {name: nats-ca}
