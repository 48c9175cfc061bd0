# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a detector goes quiet, beside one that works, a rare one, and a field that is no longer sent
    interval: 1m
    input_series:
      - { series: 'goldpan_privacy_scanned_total{field="messages.user"}', values: 0+100x180 }
      - { series: 'goldpan_privacy_hits_total{field="messages.user",category="email"}', values: 0+5x120 600x60 }
      - { series: 'goldpan_privacy_hits_total{field="messages.user",category="name"}', values: 0+5x180 }
      - { series: 'goldpan_privacy_hits_total{field="messages.user",category="card"}', values: 0x60 3x120 }
      - { series: 'goldpan_privacy_scanned_total{field="metadata"}', values: 0+100x120 12000x60 }
      - { series: 'goldpan_privacy_hits_total{field="metadata",category="email"}', values: 0+5x120 600x60 }
    alert_rule_test:
      - { alertname: GoldpanFilterHitsStopped, eval_time: 120m, exp_alerts: [] }
      - alertname: GoldpanFilterHitsStopped
        eval_time: 170m
        exp_alerts:
          - exp_labels: { severity: critical, field: messages.user, category: email }
            exp_annotations: { summary: The filter no longer finds email in messages.user. }

  - name: one stratum drifts, beside one that is exact, one that is slightly off, and one too small to tell
    interval: 1m
    input_series:
      - { series: 'goldpan_sampler_intended_total{stratum="success"}', values: 0+10x90 }
      - { series: 'goldpan_sampler_kept_total{stratum="success"}', values: 0+5x90 }
      - { series: 'goldpan_sampler_intended_total{stratum="failure"}', values: 0+10x90 }
      - { series: 'goldpan_sampler_kept_total{stratum="failure"}', values: 0+10x90 }
      - { series: 'goldpan_sampler_intended_total{stratum="unknown"}', values: 0+1000x90 }
      - { series: 'goldpan_sampler_kept_total{stratum="unknown"}', values: 0+1050x90 }
      - { series: 'goldpan_sampler_intended_total{stratum="error"}', values: 0+0.05x90 }
      - { series: 'goldpan_sampler_kept_total{stratum="error"}', values: 0x90 }
    alert_rule_test:
      - alertname: GoldpanSamplerDrift
        eval_time: 90m
        exp_alerts:
          - exp_labels: { severity: warning, stratum: success }
            exp_annotations: { summary: The share of success traces kept is not what the rules intend. }

  - name: suspect traces are a fifth of the traffic, and then flood
    interval: 1m
    input_series:
      - { series: 'goldpan_sampler_seen_total{stratum="suspect"}', values: 0+20x90 1900+100x90 }
      - { series: 'goldpan_sampler_seen_total{stratum="unknown"}', values: 0+80x90 7200x90 }
    alert_rule_test:
      - { alertname: GoldpanSuspectFlood, eval_time: 90m, exp_alerts: [] }
      - alertname: GoldpanSuspectFlood
        eval_time: 150m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Over half of all traces are suspect. }

  - name: the few traces of a quiet night are all suspect
    interval: 1m
    input_series:
      - { series: 'goldpan_sampler_seen_total{stratum="suspect"}', values: 0+1x90 }
    alert_rule_test:
      - { alertname: GoldpanSuspectFlood, eval_time: 90m, exp_alerts: [] }

  - name: rejects grow for one reason, and trickle for another
    interval: 1m
    input_series:
      - { series: 'goldpan_records_total{stage="sampler",outcome="forward"}', values: 0+1000x60 }
      - { series: 'goldpan_rejected_total{stage="sampler",reason="undecodable"}', values: 0x30 0+50x30 }
      - { series: 'goldpan_rejected_total{stage="sampler",reason="invalid_json"}', values: 0+1x60 }
    alert_rule_test:
      - { alertname: GoldpanRejectsGrowing, eval_time: 30m, exp_alerts: [] }
      - alertname: GoldpanRejectsGrowing
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning, stage: sampler, reason: undecodable }
            exp_annotations: { summary: The sampler stage rejects over 1% of its records as undecodable. }

  - name: one backlog grows, one shrinks, one is stuck and old, and one stage is idle
    interval: 1m
    input_series:
      - { series: 'goldpan_lag_records{stage="sampler",topic="raw"}', values: 0+500x60 }
      - { series: 'goldpan_records_total{stage="sampler"}', values: 0+100x60 }
      - { series: 'goldpan_lag_seconds{stage="sampler"}', values: 0+30x60 }
      - { series: 'goldpan_lag_records{stage="privacy",topic="sampled"}', values: 90000-500x60 }
      - { series: 'goldpan_records_total{stage="privacy"}', values: 0+600x60 }
      - { series: 'goldpan_lag_records{stage="dedup",topic="filtered"}', values: 40x60 }
      - { series: 'goldpan_records_total{stage="dedup"}', values: 7x60 }
      - { series: 'goldpan_lag_seconds{stage="dedup"}', values: 302000+60x60 }
      - { series: 'goldpan_lag_records{stage="sink",topic="checked"}', values: 0x60 }
      - { series: 'goldpan_records_total{stage="sink"}', values: 7x60 }
      - { series: 'goldpan_records_total{stage="gateway"}', values: 7x60 }
      - { series: 'goldpan_records_total{stage="assembler"}', values: 7x60 }
      - { series: 'goldpan_records_total{stage="results"}', values: 7x60 }
    alert_rule_test:
      - alertname: GoldpanLagGrowing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, topic: raw }
            exp_annotations: { summary: The backlog in raw keeps growing. }
      - { alertname: GoldpanLagNearRetention, eval_time: 5m, exp_alerts: [] }
      - alertname: GoldpanLagNearRetention
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, stage: dedup }
            exp_annotations: { summary: The dedup stage is half of the topics' retention behind. }
      - alertname: GoldpanStageSilent
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, stage: dedup }
            exp_annotations: { summary: The dedup stage has records waiting and finishes none. }
      - alertname: GoldpanStageDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, stage: contamination }
            exp_annotations: { summary: No replica of the contamination stage reports. }

  - name: a bar that drops much, and one that drops little
    interval: 1m
    input_series:
      - { series: 'goldpan_records_total{stage="sampler",outcome="forward"}', values: 0+100x30 }
      - { series: 'goldpan_dropped_total{stage="sampler",reason="erased"}', values: 0+20x30 }
      - { series: 'goldpan_records_total{stage="assembler",outcome="absorb"}', values: 0+1000x30 }
      - { series: 'goldpan_dropped_total{stage="assembler",reason="erased"}', values: 0+1x30 }
    alert_rule_test:
      - alertname: GoldpanErasedDropsGrowing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, stage: sampler }
            exp_annotations: { summary: The sampler stage drops over 1% of its records as erased. }

  - name: a long outage, and a brief one
    interval: 1m
    input_series:
      - { series: 'goldpan_outage{dependency="clickhouse"}', values: 0x5 1x15 }
      - { series: 'goldpan_outage{dependency="kafka"}', values: 0x12 1x2 0x5 }
    alert_rule_test:
      - alertname: GoldpanOutage
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, dependency: clickhouse }
            exp_annotations: { summary: Services are waiting for clickhouse. }

  - name: a disk fills up
    interval: 1m
    input_series:
      - { series: goldpan_disk_free_bytes, values: 1000-1x1000 }
      - { series: 'goldpan_outage{dependency="disk"}', values: 0x990 1x10 }
    alert_rule_test:
      - { alertname: GoldpanDiskFilling, eval_time: 600m, exp_alerts: [] }
      - alertname: GoldpanDiskFilling
        eval_time: 700m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The disk that holds the store will be full within six hours. }
      - alertname: GoldpanOutage
        eval_time: 1000m
        exp_alerts:
          - exp_labels: { severity: critical, dependency: disk }
            exp_annotations: { summary: Services are waiting for disk. }

  - name: one chore keeps failing, and one works at its second try
    interval: 1m
    input_series:
      - { series: 'goldpan_housekeeping_failing{chore="archive"}', values: 1x20 }
      - { series: 'goldpan_housekeeping_failing{chore="erasure"}', values: 0x10 1x5 0x5 }
    alert_rule_test:
      - alertname: GoldpanHousekeepingFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, chore: archive }
            exp_annotations: { summary: "Housekeeping (archive) fails, so data is kept that should be gone." }

  - name: one agent has a wrong token, and another is told to wait now and then
    interval: 1m
    input_series:
      - { series: 'goldpan_gateway_responses_total{route="/v1/traces",status="200"}', values: 0+1000x30 }
      - { series: 'goldpan_gateway_responses_total{route="/v1/traces",status="401"}', values: 0+50x30 }
      - { series: 'goldpan_gateway_responses_total{route="/v1/traces",status="429"}', values: 0+2x30 }
    alert_rule_test:
      - alertname: GoldpanRequestsRefused
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, status: "401" }
            exp_annotations: { summary: The gateway answers over 1% of its requests with 401. }

  - name: an enricher that keeps failing
    interval: 1m
    input_series:
      - { series: 'goldpan_enricher_failing{enricher="contamination"}', values: 1x20 }
      - { series: 'goldpan_enricher_failing{enricher="other"}', values: 0x10 1x5 0x5 }
    alert_rule_test:
      - alertname: GoldpanEnricherBehind
        eval_time: 18m
        exp_alerts:
          - exp_labels: { enricher: contamination, severity: warning }
            exp_annotations: { summary: "The enricher contamination is behind, so its results are out of date." }

  - name: a new pattern appears, while an old one rises and another returns for a moment
    interval: 1m
    input_series:
      - { series: 'goldpan_patterns{status="new"}', values: 0x10 1x10 }
      - { series: 'goldpan_patterns{status="rising"}', values: 1x20 }
      - { series: 'goldpan_patterns{status="returned"}', values: 0x16 1x3 }
    alert_rule_test:
      - { alertname: GoldpanNewFailure, eval_time: 9m, exp_alerts: [] }
      - alertname: GoldpanNewFailure
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, status: new }
            exp_annotations: { summary: A pattern of failure is new. Run goldpan patterns. }
