# promtool test rules deploy/prometheus/alerts_test.yaml
# Each test has a job that must alert, and one near it that must not.
rule_files: [alerts.yaml]
tests:
  - name: one replica is enough
    interval: 1m
    input_series:
      - {series: 'kverdict_build_info{instance="a"}', values: 1x10 stale}
      - {series: 'kverdict_build_info{instance="b"}', values: 1x20 stale}
    alert_rule_test:
      - {alertname: KverdictDown, eval_time: 25m}
      - alertname: KverdictDown
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No kverdict replica is being scraped.
              description: Controllers that depend on it change nothing. Look at its Pods.
              runbook_url: docs/troubleshooting.md#kverdictdown

  - name: refusals count, and bad arguments do not
    interval: 1m
    input_series:
      - series: grpc_server_handled_total{job="bad",grpc_service="kverdict.v1.DecisionService",grpc_code="OK"}
        values: 0+98x20
      - series: grpc_server_handled_total{job="bad",grpc_service="kverdict.v1.DecisionService",grpc_code="ResourceExhausted"}
        values: 0+2x20
      - series: grpc_server_handled_total{job="good",grpc_service="kverdict.v1.DecisionService",grpc_code="InvalidArgument"}
        values: 0+200x20
      - series: grpc_server_handled_total{job="good",grpc_service="kverdict.v1.DecisionService",grpc_code="Internal"}
        values: 0+1x20
      - series: grpc_server_handled_total{job="good",grpc_service="other.Service",grpc_code="Internal"}
        values: 0+100x20
    alert_rule_test:
      - {alertname: KverdictCallsFailing, eval_time: 9m}
      - alertname: KverdictCallsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: bad}
            exp_annotations:
              summary: 2% of the calls to kverdict fail.
              description: See their codes, and which limit kverdict_refusals_total names.
              runbook_url: docs/troubleshooting.md#kverdictcallsfailing

  - name: errors are judged for each decision
    interval: 1m
    input_series:
      - {series: 'kverdict_decisions_total{decision="remediation",outcome="error"}', values: 0+1x40}
      - {series: 'kverdict_decisions_total{decision="remediation",outcome="allowed"}', values: 0+9x40}
      - {series: 'kverdict_decisions_total{decision="restrictions",outcome="error"}', values: 0+4x40}
      - {series: 'kverdict_decisions_total{decision="restrictions",outcome="active"}', values: 0+96x40}
    alert_rule_test:
      - {alertname: KverdictDecisionsFailing, eval_time: 29m}
      - alertname: KverdictDecisionsFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, decision: remediation}
            exp_annotations:
              summary: 10% of remediation decisions fail.
              description: Facts are bad or evidence is missing. The callers' logs name the field.
              runbook_url: docs/troubleshooting.md#kverdictdecisionsfailing

  - name: slow typed calls count, and slow dumps do not
    interval: 1m
    input_series:
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="EvaluateRemediation",le="0.25"}
        values: 0+98x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="EvaluateRemediation",le="0.5"}
        values: 0+100x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="EvaluateRemediation",le="+Inf"}
        values: 0+100x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="DeriveMachinePhase",le="0.25"}
        values: 0+100x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="DeriveMachinePhase",le="+Inf"}
        values: 0+100x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="DecideObjects",le="5"}
        values: 0+100x20
      - series: grpc_server_handling_seconds_bucket{grpc_service="kverdict.v1.DecisionService",grpc_method="DecideObjects",le="+Inf"}
        values: 0+100x20
    alert_rule_test:
      - alertname: KverdictSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, grpc_method: EvaluateRemediation}
            exp_annotations:
              summary: The slowest 1% of EvaluateRemediation calls take over 250 ms.
              description: Look for CPU throttling, or add replicas.
              runbook_url: docs/troubleshooting.md#kverdictslow

  - name: a gate that stays closed counts, and one that opens again does not
    interval: 1m
    input_series:
      - series: kverdict_decisions_total{job="bad",decision="remediation",outcome="blocked"}
        values: 0+1x40
      - series: kverdict_decisions_total{job="good",decision="remediation",outcome="blocked"}
        values: 0+1x10 10x30
    alert_rule_test:
      - {alertname: KverdictRemediationBlocked, eval_time: 29m}
      - alertname: KverdictRemediationBlocked
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, job: bad}
            exp_annotations:
              summary: A MachineHealthCheck is still not allowed to remediate.
              description: Unhealthy machines are not being replaced. Run kubectl kverdict -A.
              runbook_url: docs/troubleshooting.md#kverdictremediationblocked

  - name: six days left count, and eight days or no certificate do not
    interval: 1m
    input_series:
      - series: kverdict_tls_certificate_expiry_timestamp_seconds{job="bad",certificate="server"}
        values: 518400x20
      - series: kverdict_tls_certificate_expiry_timestamp_seconds{job="good",certificate="server"}
        values: 691200x20
      - series: kverdict_tls_certificate_expiry_timestamp_seconds{job="good",certificate="client_ca"}
        values: 0x20
    alert_rule_test:
      - alertname: KverdictCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: bad, certificate: server}
            exp_annotations:
              summary: The server certificate of kverdict has under 7 days left.
              description: Renew it. The server loads the new files without a restart.
              runbook_url: docs/troubleshooting.md#kverdictcertificateexpiring

  - name: lasting failures count, and one blip does not
    interval: 1m
    input_series:
      - {series: 'kverdict_tls_reload_failures_total{job="bad"}', values: 0+60x20}
      - {series: 'kverdict_tls_reload_failures_total{job="good"}', values: 0 1x20}
      - {series: 'kverdict_log_lines_dropped_total{job="bad"}', values: 0+60x20}
      - {series: 'kverdict_log_lines_dropped_total{job="good"}', values: 0 1x20}
    alert_rule_test:
      - alertname: KverdictTlsReloadFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: bad}
            exp_annotations:
              summary: kverdict cannot use its new TLS files.
              description: It keeps the last good ones, but a new replica will not start. See its log.
              runbook_url: docs/troubleshooting.md#kverdicttlsreloadfailing
      - alertname: KverdictLogLinesDropped
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: bad}
            exp_annotations:
              summary: kverdict is dropping log lines.
              description: The decision log has gaps. Its sink is blocked, full or too slow.
              runbook_url: docs/troubleshooting.md#kverdictloglinesdropped
