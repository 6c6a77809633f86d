# Rules for Prometheus, whose job for the nodes must be named storyhall.
groups:
  - name: storyhall
    rules:
      - alert: StoryhallAlert
        expr: max by (name) (storyhall_alert) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The console has raised {{ $labels.name }}, and says what to do."}
      - alert: StoryhallNodeDown
        expr: up{job="storyhall"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: StoryhallNoWriter
        expr: max(storyhall_writer) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "No node takes commands, so nothing can be bought. Look at NATS."}
      - alert: StoryhallProjectionFailing
        expr: storyhall_projection_failing == 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.projection }} has stopped on {{ $labels.instance }}. The console gives the cause."}
      - alert: StoryhallProjectionBehind
        expr: storyhall_projection_lag_events > 10000
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.projection }} is {{ $value }} events behind on {{ $labels.instance }}."}
      - alert: StoryhallErrors
        expr: sum(rate(storyhall_request_seconds_count{status=~"5.."}[5m])) / sum(rate(storyhall_request_seconds_count[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $value | humanizePercentage }} of requests fail."}
      - alert: StoryhallShedding
        expr: rate(storyhall_shed_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is overloaded, and turns clients away."}
      - alert: StoryhallSlowCommits
        expr: histogram_quantile(0.99, sum by (le) (rate(storyhall_commit_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The log takes {{ $value | humanizeDuration }} to sync a commit."}
      - alert: StoryhallProviderFailing
        expr: sum by (kind) (rate(storyhall_effect_seconds_count{outcome="failed"}[10m])) / sum by (kind) (rate(storyhall_effect_seconds_count[10m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Most tries of {{ $labels.kind }} fail."}
      # A node whose disk is full can no longer record an alert of its own.
      - alert: StoryhallDiskNearlyFull
        expr: storyhall_disk_free_bytes < 512 * 1024 * 1024
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has {{ $value | humanize1024 }}B free."}
