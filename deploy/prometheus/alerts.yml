# Each alert has a line under "Runbook" in docs/operations.md, and cases in alerts.test.yml.
groups:
  - name: goldpan
    rules:
      # At yesterday's rate, the values scanned in the last half hour should have given 20 hits or more.
      - alert: GoldpanFilterHitsStopped
        expr: |
          sum by (field, category) (increase(goldpan_privacy_hits_total[1d] offset 30m))
            / on (field) group_left sum by (field) (increase(goldpan_privacy_scanned_total[1d] offset 30m))
            * on (field) group_left sum by (field) (increase(goldpan_privacy_scanned_total[30m]))
            >= 20
          unless sum by (field, category) (increase(goldpan_privacy_hits_total[30m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The filter no longer finds {{ $labels.category }} in {{ $labels.field }}.

      # Off by a tenth, and by more than chance allows: five times the square root bounds five standard deviations.
      - alert: GoldpanSamplerDrift
        expr: |
          abs(
            sum by (stratum) (increase(goldpan_sampler_kept_total[1h]))
            - sum by (stratum) (increase(goldpan_sampler_intended_total[1h]))
          ) > 0.1 * sum by (stratum) (increase(goldpan_sampler_intended_total[1h]))
          and abs(
            sum by (stratum) (increase(goldpan_sampler_kept_total[1h]))
            - sum by (stratum) (increase(goldpan_sampler_intended_total[1h]))
          ) > 5 * sqrt(1 + sum by (stratum) (increase(goldpan_sampler_intended_total[1h])))
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The share of {{ $labels.stratum }} traces kept is not what the rules intend.

      # Either the agent has broken, or a signal misreads it. Both fill the store and the queue.
      - alert: GoldpanSuspectFlood
        expr: |
          sum(increase(goldpan_sampler_seen_total{stratum="suspect"}[1h]))
            > 0.5 * sum(increase(goldpan_sampler_seen_total[1h]))
          and sum(increase(goldpan_sampler_seen_total{stratum="suspect"}[1h])) >= 100
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over half of all traces are suspect.

      - alert: GoldpanRejectsGrowing
        expr: |
          sum by (stage, reason) (increase(goldpan_rejected_total[15m]))
            > on (stage) group_left 0.01 * sum by (stage) (increase(goldpan_records_total[15m]))
          and sum by (stage, reason) (increase(goldpan_rejected_total[15m])) >= 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.stage }} stage rejects over 1% of its records as {{ $labels.reason }}.

      - alert: GoldpanErasedDropsGrowing
        expr: |
          sum by (stage) (increase(goldpan_dropped_total{reason="erased"}[1h]))
            > 0.01 * sum by (stage) (increase(goldpan_records_total[1h]))
          and sum by (stage) (increase(goldpan_dropped_total{reason="erased"}[1h])) >= 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.stage }} stage drops over 1% of its records as erased.

      # Every replica reports the lag of its whole group.
      - alert: GoldpanLagGrowing
        expr: |
          max by (topic) (goldpan_lag_records) > 1000
          and max by (topic) (goldpan_lag_records) > max by (topic) (goldpan_lag_records offset 10m)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The backlog in {{ $labels.topic }} keeps growing.

      - alert: GoldpanLagNearRetention
        expr: max by (stage) (max_over_time(goldpan_lag_seconds[5m])) > 3.5 * 86400
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.stage }} stage is half of the topics' retention behind.

      - alert: GoldpanStageSilent
        expr: |
          max by (stage) (min_over_time(goldpan_lag_records[10m])) > 0
          unless sum by (stage) (increase(goldpan_records_total[10m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.stage }} stage has records waiting and finishes none.

      # Take out the services that you do not run.
      - alert: GoldpanStageDown
        expr: |
          absent(goldpan_records_total{stage="gateway"})
          or absent(goldpan_records_total{stage="assembler"})
          or absent(goldpan_records_total{stage="sampler"})
          or absent(goldpan_records_total{stage="privacy"})
          or absent(goldpan_records_total{stage="dedup"})
          or absent(goldpan_records_total{stage="contamination"})
          or absent(goldpan_records_total{stage="sink"})
          or absent(goldpan_records_total{stage="results"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of the {{ $labels.stage }} stage reports.

      - alert: GoldpanOutage
        expr: max by (dependency) (goldpan_outage) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Services are waiting for {{ $labels.dependency }}.

      - alert: GoldpanDiskFilling
        expr: |
          min(predict_linear(goldpan_disk_free_bytes[6h], 6 * 3600) and goldpan_disk_free_bytes offset 1h) < 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The disk that holds the store will be full within six hours.

      - alert: GoldpanHousekeepingFailing
        expr: max by (chore) (goldpan_housekeeping_failing) == 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Housekeeping ({{ $labels.chore }}) fails, so data is kept that should be gone.

      - alert: GoldpanEnricherBehind
        expr: max by (enricher) (goldpan_enricher_lag_seconds > 2700 or goldpan_enricher_failing == 1)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The enricher {{ $labels.enricher }} is behind, so its results are out of date.

      # An exporter gives up on most refusals at once, and on the others within minutes.
      - alert: GoldpanRequestsRefused
        expr: |
          sum by (status) (increase(goldpan_gateway_responses_total[15m]))
            > on () group_left 0.01 * sum(increase(goldpan_gateway_responses_total[15m]))
          and sum by (status) (increase(goldpan_gateway_responses_total[15m])) >= 10
          unless on (status) goldpan_gateway_responses_total{status="200"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The gateway answers over 1% of its requests with {{ $labels.status }}.

      # It is about the agent, not about Goldpan, so route it to the agent's team.
      - alert: GoldpanNewFailure
        expr: max by (status) (goldpan_patterns{status=~"new|returned"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A pattern of failure is {{ $labels.status }}. Run goldpan patterns.
