# Example Prometheus rules. The thresholds suit the default poll and reconcile intervals.
groups:
  - name: udl
    rules:
      - alert: UDLDatabaseDown
        expr: udl_database_up == 0
        for: 2m
        annotations: {summary: "UDL cannot reach Postgres"}
      - alert: UDLSourceStale
        expr: max by (source) (udl_sync_age_seconds) > 1800
        for: 5m
        annotations: {summary: "{{ $labels.source }} has not synced for half an hour"}
      - alert: UDLSourceNotServed
        expr: min by (source) (udl_source_ready) == 0
        for: 30m
        annotations: {summary: "{{ $labels.source }} is not served; see udl status"}
      - alert: UDLInstanceSuperseded
        expr: udl_instance_superseded == 1
        for: 15m
        annotations: {summary: "A newer instance with other settings shares the database; see udl status"}
      - alert: UDLReconcileOverdue
        expr: max by (source) (udl_full_sync_age_seconds) > 2 * 86400
        annotations: {summary: "{{ $labels.source }} has had no full sync for two days"}
      - alert: UDLChangesWaiting
        expr: max by (source) (udl_oldest_pending_key_seconds) > 600
        for: 5m
        annotations: {summary: "A change in {{ $labels.source }} has waited ten minutes; see udl status"}
      - alert: UDLWritesBlocked
        expr: max by (source) (udl_writes_blocked) == 1
        for: 1m
        annotations: {summary: "A session holds up the writes of {{ $labels.source }}; udl status names it"}
      - alert: UDLMassChange
        expr: max by (source) (udl_mass_change) == 1
        annotations: {summary: "A fifth of the products of {{ $labels.source }} went, or fell to price 0; see udl status"}
      - alert: UDLWebhooksSlow
        expr: histogram_quantile(0.95, sum by (source, le) (rate(udl_webhook_visible_seconds_bucket[15m]))) > 10
        for: 15m
        annotations: {summary: "Edits in {{ $labels.source }} take over 10 s to show"}
      - alert: UDLOutboundFailing
        expr: max by (target) (udl_outbound_failures) > 0
        for: 15m
        annotations: {summary: "Outbound target {{ $labels.target }} keeps failing"}
      - alert: UDLServerErrors
        expr: sum(rate(udl_http_request_duration_seconds_count{status=~"5..", route!="/ready"}[5m])) / sum(rate(udl_http_request_duration_seconds_count[5m])) > 0.02
        for: 10m
        annotations: {summary: "Over 2% of requests fail"}
