# The guest has no provisioner. The kubelet applies fsGroup to a local volume, but not to a hostPath.
apiVersion: v1
kind: PersistentVolume
metadata: {name: nats}
spec:
  capacity: {storage: 20Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: wulin, name: data-nats-0}
  local: {path: /volumes/nats}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: vault}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: wulin, name: vault-vault-0}
  local: {path: /volumes/vault}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]
