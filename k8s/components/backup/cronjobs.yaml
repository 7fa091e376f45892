apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "17 3 * * *"
  jobTemplate:
    spec:
      activeDeadlineSeconds: 43200
      template:
        spec:
          containers:
            - name: wulin
              args: [offsite, send, $(BACKUP_URL), --to=$(BACKUP_TO), --keep=$(BACKUP_KEEP)]
              env:
                - {name: WULIN_SEAL_KEY_FILE, value: /seal/seal.key}
              volumeMounts:
                - {name: seal-key, mountPath: /seal, readOnly: true}
          volumes:
            - name: seal-key
              secret: {secretName: seal-key, defaultMode: 0440}
---
# A restore must know who was erased after the last backup, and how much it would lose.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup-checkpoint
spec:
  schedule: "*/10 * * * *"
  jobTemplate:
    spec:
      activeDeadlineSeconds: 540
      template:
        spec:
          containers:
            - name: wulin
              args: [offsite, send, $(BACKUP_URL), --no-backup]
