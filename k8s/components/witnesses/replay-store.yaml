apiVersion: apps/v1
kind: Deployment
metadata:
  name: replay-store
spec:
  template:
    spec:
      containers:
        - name: wulin
          env:
            - {name: WULIN_WITNESS_POLICY_FILE, value: /witnesses/policy.txt}
          volumeMounts:
            - {name: witnesses, mountPath: /witnesses, readOnly: true}
      volumes:
        - name: witnesses
          configMap: {name: witnesses}
