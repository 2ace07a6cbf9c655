# Each expression ends in its threshold, so that a test can run the query in front of it.
groups:
  - name: kverdict
    rules:
      - alert: KverdictDown
        expr: (count(kverdict_build_info) or vector(0)) < 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No kverdict replica is being scraped.
          description: Controllers that depend on it change nothing. Look at its Pods.
          runbook_url: docs/troubleshooting.md#kverdictdown

      # InvalidArgument, FailedPrecondition and Canceled are the caller's doing.
      - alert: KverdictCallsFailing
        expr: |
          sum by (namespace, job) (rate(grpc_server_handled_total{
            grpc_service="kverdict.v1.DecisionService",
            grpc_code=~"Unknown|DeadlineExceeded|ResourceExhausted|Internal|Unavailable|DataLoss"
          }[5m]))
          / sum by (namespace, job) (rate(grpc_server_handled_total{
            grpc_service="kverdict.v1.DecisionService"
          }[5m]))
          > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to kverdict fail."
          description: See their codes, and which limit kverdict_refusals_total names.
          runbook_url: docs/troubleshooting.md#kverdictcallsfailing

      # A bad subject of a dump or a batch fails inside a call that is OK.
      - alert: KverdictDecisionsFailing
        expr: |
          sum by (namespace, job, decision) (rate(kverdict_decisions_total{outcome="error"}[15m]))
          / sum by (namespace, job, decision) (rate(kverdict_decisions_total[15m]))
          > 0.05
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.decision }} decisions fail."
          description: Facts are bad or evidence is missing. The callers' logs name the field.
          runbook_url: docs/troubleshooting.md#kverdictdecisionsfailing

      # The time of a batch or a dump grows with its size, so they are left out.
      - alert: KverdictSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, job, grpc_method, le) (
            rate(grpc_server_handling_seconds_bucket{
              grpc_service="kverdict.v1.DecisionService", grpc_method!~"BatchDecide|DecideObjects"
            }[5m])
          ))
          > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The slowest 1% of {{ $labels.grpc_method }} calls take over 250 ms."
          description: Look for CPU throttling, or add replicas.
          runbook_url: docs/troubleshooting.md#kverdictslow

      - alert: KverdictRemediationBlocked
        expr: |
          sum by (namespace, job) (
            rate(kverdict_decisions_total{decision="remediation", outcome="blocked"}[15m])
          )
          > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A MachineHealthCheck is still not allowed to remediate.
          description: Unhealthy machines are not being replaced. Run kubectl kverdict -A.
          runbook_url: docs/troubleshooting.md#kverdictremediationblocked

      # Without TLS the gauge is 0.
      - alert: KverdictCertificateExpiring
        expr: |
          min by (namespace, job, certificate) (
            kverdict_tls_certificate_expiry_timestamp_seconds > 0
          ) - time()
          < 604800
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The {{ $labels.certificate }} certificate of kverdict has under 7 days left."
          description: Renew it. The server loads the new files without a restart.
          runbook_url: docs/troubleshooting.md#kverdictcertificateexpiring

      - alert: KverdictTlsReloadFailing
        expr: sum by (namespace, job) (rate(kverdict_tls_reload_failures_total[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: kverdict cannot use its new TLS files.
          description: It keeps the last good ones, but a new replica will not start. See its log.
          runbook_url: docs/troubleshooting.md#kverdicttlsreloadfailing

      - alert: KverdictLogLinesDropped
        expr: sum by (namespace, job) (rate(kverdict_log_lines_dropped_total[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: kverdict is dropping log lines.
          description: The decision log has gaps. Its sink is blocked, full or too slow.
          runbook_url: docs/troubleshooting.md#kverdictloglinesdropped
