# Generated from deploy/monitoring/alerts.yaml: make alerts
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: wulin}
spec:
  groups:
    - name: wulin
      rules:
        - alert: WulinServiceDown
          expr: |
            max by (service_name) (wulin_ready) == 0
            or (
              max by (service_name) (max_over_time(wulin_ready[1d]))
              unless max by (service_name) (wulin_ready)
            )
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "No replica of {{ $labels.service_name }} is ready."

        - alert: WulinReplicaUnready
          expr: wulin_ready == 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.service_name }} on {{ $labels.instance }} stays unready."

        - alert: WulinAlarm
          expr: max by (alarm) (wulin_alarm{alarm!~"damaged_.*"}) == 1
          labels: {severity: critical}
          annotations:
            summary: "A service needs the operator: {{ $labels.alarm }}."

        - alert: WulinLagging
          expr: max by (reaction) (wulin_reaction_lag) > 500
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} records wait for {{ $labels.reaction }}."

        - alert: WulinReactionStuck
          expr: |
            max by (reaction) (wulin_reaction_lag{reaction!="npc-agent-turns"}) > 0
            and sum by (reaction) (increase(wulin_reaction_records_total{outcome="done"}[10m])) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.reaction }} has work and finishes none of it."

        - alert: WulinRecordsParked
          expr: max by (reaction) (wulin_parked_records) > 0
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.reaction }} has given up on {{ $value }} records."

        - alert: WulinRequestsFailing
          expr: |
            sum(rate(wulin_requests_total{status=~"500|503", request!="CheckReady"}[5m]))
            / sum(rate(wulin_requests_total{request!="CheckReady"}[5m])) > 0.05
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $value | humanizePercentage }} of requests between services fail."

        - alert: WulinMatchesSlow
          expr: |
            histogram_quantile(0.95,
              sum by (le) (rate(wulin_match_seconds_bucket{purpose="challenge"}[10m]))) > 15
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: One challenge in twenty waits over 15 s for its result.

        - alert: WulinLettersSlow
          expr: histogram_quantile(0.5, sum by (le) (rate(wulin_letter_seconds_bucket[15m]))) > 60
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Half of the letters wait over a minute for a reply.

        - alert: WulinLettersHeld
          expr: sum by (reason) (increase(wulin_letters_held_total{reason!="player_tokens"}[15m])) > 0
          for: 20m
          labels: {severity: warning}
          annotations:
            summary: "Letters are being held: {{ $labels.reason }}."

        - alert: WulinRepliesFailing
          expr: sum(increase(wulin_letters_failed_total[1h])) > 0
          labels: {severity: warning}
          annotations:
            summary: Replies have failed or bounced in the last hour.

        - alert: WulinPostmasterMail
          expr: sum(increase(wulin_postmaster_mails_total[1h])) > 0
          labels: {severity: warning}
          annotations:
            summary: Mail has come for postmaster@ or abuse@ in the last hour.

        - alert: WulinLogFilling
          expr: |
            max by (stream) (wulin_stream_bytes) / max by (stream) (wulin_stream_max_bytes > 0) > 0.8
            or max by (stream) (predict_linear(wulin_stream_bytes[6h], 4 * 86400))
              / max by (stream) (wulin_stream_max_bytes > 0) > 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.stream }} is 80% full, or will be full in four days."

        - alert: WulinLogFull
          expr: max by (stream) (wulin_stream_bytes) / max by (stream) (wulin_stream_max_bytes > 0) > 0.95
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.stream }} is {{ $value | humanizePercentage }} full."

        - alert: WulinVolumeFilling
          expr: |
            kubelet_volume_stats_available_bytes{namespace="wulin"}
            / kubelet_volume_stats_capacity_bytes{namespace="wulin"} < 0.25
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "Less than a quarter of {{ $labels.persistentvolumeclaim }} is free."

        - alert: WulinCopyMissing
          expr: max(wulin_stream_missing_copies) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A NATS node is away. One more, and the log stops.

        - alert: WulinDataDamaged
          expr: max by (alarm) (wulin_alarm{alarm=~"damaged_.*"}) == 1
          labels: {severity: critical}
          annotations:
            summary: "Stored data is lost or changed: {{ $labels.alarm }}."

        - alert: WulinScrubLate
          expr: min(wulin_scrub_age_seconds) > 86400
          labels: {severity: warning}
          annotations:
            summary: No check for damage has finished in a day.

        - alert: WulinSealAlarm
          expr: max(wulin_seal_alarm) == 1
          labels: {severity: critical}
          annotations:
            summary: replay-store refuses to sign the log.

        - alert: WulinSealLate
          expr: min(wulin_seal_delay_seconds) > 30
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "Records have been unsealed for {{ $value | humanizeDuration }}."

        - alert: WulinBackupOld
          # The metrics are kube-state-metrics'. A CronJob that has never succeeded counts from its start.
          expr: |
            time() - max by (cronjob) (
              kube_cronjob_status_last_successful_time{namespace="wulin", cronjob=~"backup.*"}
              or kube_cronjob_created{namespace="wulin", cronjob=~"backup.*"}
            ) > 26 * 3600
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.cronjob }} has not succeeded for {{ $value | humanizeDuration }}."
