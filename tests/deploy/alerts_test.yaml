# For `promtool test rules`: each alert is quiet first, and then fires.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: wulin_ready{service_name="vault",instance="a"}
        values: 1x10 stale
      - series: wulin_ready{service_name="gateway",instance="b"}
        values: 0x20
      - series: wulin_ready{service_name="gateway",instance="c"}
        values: 1x20
    alert_rule_test:
      - {alertname: WulinServiceDown, eval_time: 10m}
      - alertname: WulinServiceDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, service_name: vault}
            exp_annotations: {summary: "No replica of vault is ready."}

  - interval: 1m
    input_series:
      - series: wulin_ready{service_name="vault",instance="a"}
        values: 0x40
    alert_rule_test:
      - {alertname: WulinReplicaUnready, eval_time: 20m}
      - alertname: WulinReplicaUnready
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: vault, instance: a}
            exp_annotations: {summary: "vault on a stays unready."}

  - interval: 1m
    input_series:
      - series: wulin_alarm{alarm="x",instance="a"}
        values: 0x5 1x5
      - series: wulin_alarm{alarm="x",instance="b"}
        values: 0x10
    alert_rule_test:
      - {alertname: WulinAlarm, eval_time: 4m}
      - alertname: WulinAlarm
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, alarm: x}
            exp_annotations: {summary: "A service needs the operator: x."}

  - interval: 1m
    input_series:
      - series: wulin_reaction_lag{reaction="r"}
        values: 400x15 600x15
    alert_rule_test:
      - {alertname: WulinLagging, eval_time: 15m}
      - alertname: WulinLagging
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, reaction: r}
            exp_annotations: {summary: "600 records wait for r."}

  - interval: 1m
    input_series:
      - series: wulin_reaction_lag{reaction="r"}
        values: 3x40
      - series: wulin_reaction_records_total{reaction="r",outcome="done"}
        values: 0+1x20 20x20
    alert_rule_test:
      - {alertname: WulinReactionStuck, eval_time: 20m}
      - alertname: WulinReactionStuck
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, reaction: r}
            exp_annotations: {summary: "r has work and finishes none of it."}

  - interval: 1m
    input_series:
      - series: wulin_parked_records{reaction="r"}
        values: 0x5 2x5
    alert_rule_test:
      - {alertname: WulinRecordsParked, eval_time: 5m}
      - alertname: WulinRecordsParked
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, reaction: r}
            exp_annotations: {summary: "r has given up on 2 records."}

  - interval: 1m
    input_series:
      - series: wulin_requests_total{request="GetMatch",status="200"}
        values: 0+90x30
      - series: wulin_requests_total{request="GetMatch",status="503"}
        values: 0x15 10+10x15
    alert_rule_test:
      - {alertname: WulinRequestsFailing, eval_time: 15m}
      - alertname: WulinRequestsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "10% of requests between services fail."}

  - interval: 1m
    input_series:
      - series: wulin_match_seconds_bucket{purpose="challenge",le="15.0"}
        values: 0+10x20 200x20
      - series: wulin_match_seconds_bucket{purpose="challenge",le="60.0"}
        values: 0+10x41
      - series: wulin_match_seconds_bucket{purpose="challenge",le="+Inf"}
        values: 0+10x41
    alert_rule_test:
      - {alertname: WulinMatchesSlow, eval_time: 20m}
      - alertname: WulinMatchesSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "One challenge in twenty waits over 15 s for its result."}

  - interval: 1m
    input_series:
      - series: wulin_letter_seconds_bucket{le="60.0"}
        values: 0+10x20 200x40
      - series: wulin_letter_seconds_bucket{le="300.0"}
        values: 0+10x61
      - series: wulin_letter_seconds_bucket{le="+Inf"}
        values: 0+10x61
    alert_rule_test:
      - {alertname: WulinLettersSlow, eval_time: 20m}
      - alertname: WulinLettersSlow
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Half of the letters wait over a minute for a reply."}

  - interval: 1m
    input_series:
      - series: wulin_letters_held_total{reason="player_tokens"}
        values: 0+1x60
      - series: wulin_letters_held_total{reason="world_tokens"}
        values: 0x30 1+1x30
    alert_rule_test:
      - {alertname: WulinLettersHeld, eval_time: 30m}
      - alertname: WulinLettersHeld
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, reason: world_tokens}
            exp_annotations: {summary: "Letters are being held: world_tokens."}

  - interval: 1m
    input_series:
      - series: wulin_letters_failed_total
        values: 0x10 1x70
      - series: wulin_postmaster_mails_total
        values: 0x10 1x70
    alert_rule_test:
      - alertname: WulinRepliesFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Replies have failed or bounced in the last hour.}
      - {alertname: WulinRepliesFailing, eval_time: 75m}
      - alertname: WulinPostmasterMail
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Mail has come for postmaster@ or abuse@ in the last hour.}
      - {alertname: WulinPostmasterMail, eval_time: 75m}

  - interval: 1m
    input_series:
      - series: wulin_stream_bytes{stream="WULIN"}
        values: 100x60 100+1x120
      - series: wulin_stream_max_bytes{stream="WULIN"}
        values: 1000x181
    alert_rule_test:
      - {alertname: WulinLogFilling, eval_time: 60m}
      - alertname: WulinLogFilling
        eval_time: 180m
        exp_alerts:
          - exp_labels: {severity: warning, stream: WULIN}
            exp_annotations: {summary: "WULIN is 80% full, or will be full in four days."}

  - interval: 1m
    input_series:
      - series: wulin_stream_bytes{stream="WULIN"}
        values: 900x5 970x5
      - series: wulin_stream_max_bytes{stream="WULIN"}
        values: 1000x11
      - series: wulin_stream_bytes{stream="WULIN_SEALS"}
        values: 900x11
      - series: wulin_stream_max_bytes{stream="WULIN_SEALS"}
        values: -1+0x11
    alert_rule_test:
      - {alertname: WulinLogFull, eval_time: 5m}
      - alertname: WulinLogFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, stream: WULIN}
            exp_annotations: {summary: "WULIN is 97% full."}

  - interval: 1m
    input_series:
      - series: kubelet_volume_stats_available_bytes{namespace="wulin",persistentvolumeclaim="v"}
        values: 50x15 20x15
      - series: kubelet_volume_stats_capacity_bytes{namespace="wulin",persistentvolumeclaim="v"}
        values: 100x31
    alert_rule_test:
      - {alertname: WulinVolumeFilling, eval_time: 15m}
      - alertname: WulinVolumeFilling
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: wulin, persistentvolumeclaim: v}
            exp_annotations: {summary: "Less than a quarter of v is free."}

  - interval: 1m
    input_series:
      - series: wulin_stream_missing_copies{stream="WULIN"}
        values: 1x15
    alert_rule_test:
      - {alertname: WulinCopyMissing, eval_time: 5m}
      - alertname: WulinCopyMissing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A NATS node is away. One more, and the log stops."}

  - interval: 1m
    input_series:
      - series: wulin_alarm{alarm="damaged_log",instance="a"}
        values: 0x5 1x5
      - series: wulin_alarm{alarm="damaged_log",instance="b"}
        values: 0x10
    alert_rule_test:
      - {alertname: WulinDataDamaged, eval_time: 5m}
      - {alertname: WulinAlarm, eval_time: 7m}
      - alertname: WulinDataDamaged
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, alarm: damaged_log}
            exp_annotations: {summary: "Stored data is lost or changed: damaged_log."}

  - interval: 1m
    input_series:
      - series: wulin_scrub_age_seconds{instance="a"}
        values: 90000+60x20
      - series: wulin_scrub_age_seconds{instance="b"}
        values: 86000+60x20
    alert_rule_test:
      - {alertname: WulinScrubLate, eval_time: 5m}
      - alertname: WulinScrubLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No check for damage has finished in a day."}

  - interval: 1m
    input_series:
      - series: wulin_seal_alarm
        values: 0x5 1x5
    alert_rule_test:
      - {alertname: WulinSealAlarm, eval_time: 5m}
      - alertname: WulinSealAlarm
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "replay-store refuses to sign the log."}

  - interval: 1m
    input_series:
      - series: wulin_seal_delay_seconds
        values: 1x10 60+60x10
    alert_rule_test:
      - {alertname: WulinSealLate, eval_time: 10m}
      - alertname: WulinSealLate
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Records have been unsealed for 10m 0s."}

  - interval: 4m
    input_series:
      - series: kube_cronjob_created{namespace="wulin",cronjob="backup"}
        values: 0x420
      - series: kube_cronjob_status_last_successful_time{namespace="wulin",cronjob="backup"}
        values: 3600x420
      - series: kube_cronjob_created{namespace="wulin",cronjob="backup-checkpoint"}
        values: 0x420
    alert_rule_test:
      - {alertname: WulinBackupOld, eval_time: 25h}
      - alertname: WulinBackupOld
        eval_time: 27h
        exp_alerts:
          - exp_labels: {severity: critical, cronjob: backup-checkpoint}
            exp_annotations: {summary: "backup-checkpoint has not succeeded for 1d 3h 0m 0s."}
      - alertname: WulinBackupOld
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: critical, cronjob: backup}
            exp_annotations: {summary: "backup has not succeeded for 1d 3h 0m 0s."}
          - exp_labels: {severity: critical, cronjob: backup-checkpoint}
            exp_annotations: {summary: "backup-checkpoint has not succeeded for 1d 4h 0m 0s."}
