# Alerts on the metrics of kverdict-exporter. Each drops `instance` and `pod`, so that a new replica
# raises no second alert. While a scope is stale its troubles keep their values, and so go on firing.
#
# Causes come and go while a trouble lasts. They are looked up in the description, because a label
# that changed would start the alert's wait again.
groups:
  - name: kverdict-fleet
    rules:
      - alert: KverdictMachineUnhealthy
        expr: max without (instance, pod) (kverdict_machine_health{health="unhealthy"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            Machine {{ $labels.object_namespace }}/{{ $labels.name }} is unhealthy:
            {{ $labels.rule }}.
          description: &findings >-
            {{ with printf
            `count by (rule) (kverdict_findings{severity!="note",job=%q,object_namespace=%q,api_group=%q,kind=%q,name=%q})`
            $labels.job $labels.object_namespace $labels.api_group $labels.kind $labels.name
            | query | sortByLabel "rule" }}Findings:{{ range . }} {{ .Labels.rule }}{{ end }}.
            {{ end }}Run: kubectl kverdict -n {{ $labels.object_namespace }} --name {{ $labels.name }}
          runbook_url: docs/troubleshooting.md#kverdictmachineunhealthy

      - alert: KverdictRemediationUnfinished
        expr: max without (instance, pod, rule) (kverdict_machine_health{health="remediating"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: >-
            The remediation of Machine {{ $labels.object_namespace }}/{{ $labels.name }} has not
            ended.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdictremediationunfinished

      - alert: KverdictMachineUnwatched
        expr: |
          max without (instance, pod) (kverdict_findings{
            kind="Machine", rule=~"cause.unwatched|cause.selector-misses"
          }) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            Machine {{ $labels.object_namespace }}/{{ $labels.name }} is in trouble, and no health
            check acts on it.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdictmachineunwatched

      # The exporter's --stuck-after has passed already.
      - alert: KverdictMachineStuck
        expr: max without (instance, pod) (kverdict_machine_stuck) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            Machine {{ $labels.object_namespace }}/{{ $labels.name }} is stuck, waiting for
            {{ $labels.waiting_for }}.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdictmachinestuck

      # A gate can be closed with nothing behind it, as below the start of an unhealthyRange.
      - alert: KverdictHealthCheckBlocked
        expr: |
          max without (instance, pod, health) (kverdict_health_check_machines{health="unhealthy"}) > 0
          and max without (instance, pod) (kverdict_health_check_remediation_allowed) < 1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: >-
            MachineHealthCheck {{ $labels.object_namespace }}/{{ $labels.name }} may not remediate,
            with {{ $value }} unhealthy.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdicthealthcheckblocked

      - alert: KverdictReplicasMissing
        expr: |
          max without (instance, pod) (kverdict_findings{rule="replicas.short", severity!="note"}) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.kind }} {{ $labels.object_namespace }}/{{ $labels.name }} is short of replicas.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdictreplicasmissing

      - alert: KverdictMcmReplicasDiffer
        expr: |
          max without (instance, pod) (kverdict_mcm_replicas_wanted)
          != max without (instance, pod) (kverdict_mcm_replicas_present)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            Shoot {{ $labels.object_namespace }}/{{ $labels.name }} should have
            machine-controller-manager at {{ $value }}, and does not.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdictmcmreplicasdiffer

      # KverdictHealthCheckBlocked has the two that close a gate.
      - alert: KverdictErrorFound
        expr: |
          max without (instance, pod) (kverdict_findings{
            severity="error", rule!~"remediation.too-many-unhealthy|remediation.above-range"
          }) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.kind }} {{ $labels.object_namespace }}/{{ $labels.name }} needs a person:
            {{ $labels.rule }}.
          description: *findings
          runbook_url: docs/troubleshooting.md#kverdicterrorfound

  # When one of these fires, the silence of the others means nothing.
  - name: kverdict-fleet-staleness
    rules:
      - alert: KverdictSubjectUndecided
        expr: max without (instance, pod) (kverdict_subject_error) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.kind }} {{ $labels.object_namespace }}/{{ $labels.name }} gets no
            {{ $labels.decision }} verdict: {{ $labels.code }}.
          description: >-
            Run: kubectl kverdict -n {{ $labels.object_namespace }} --name {{ $labels.name }}
          runbook_url: docs/troubleshooting.md#kverdictsubjectundecided

      # Without `reason`, so that a scope which fails in changing ways still alerts.
      - alert: KverdictScopeStale
        expr: max without (instance, pod, reason) (kverdict_scope_stale) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            The verdicts on the {{ $labels.scope }} of {{ $labels.object_namespace }}
            {{- with $labels.cluster_name }}/{{ . }}{{ end }} are stale
            {{- range printf
            `count by (reason) (kverdict_scope_stale{job=%q,object_namespace=%q,cluster_name=%q,scope=%q} > 0)`
            $labels.job $labels.object_namespace $labels.cluster_name $labels.scope
            | query | sortByLabel "reason" }}: {{ .Labels.reason }}{{ end }}.
          description: Trouble that begins there raises no alert.
          runbook_url: docs/troubleshooting.md#kverdictscopestale

      - alert: KverdictExporterCutOff
        expr: min without (instance, pod) (kverdict_exporter_up) < 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "kverdict-exporter cannot reach {{ $labels.peer }}."
          description: Trouble that begins in the fleet raises no alert. See the exporter's log.
          runbook_url: docs/troubleshooting.md#kverdictexportercutoff

      - alert: KverdictKindUnreadable
        expr: min without (instance, pod) (kverdict_exporter_kind_readable) < 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            kverdict-exporter cannot read {{ $labels.kind }}
            {{- with $labels.api_group }}.{{ . }}{{ end }}.
          description: Verdicts that need that kind are stale, or name no cause.
          runbook_url: docs/troubleshooting.md#kverdictkindunreadable

      - alert: KverdictExporterDown
        expr: (count(kverdict_exporter_build_info) or vector(0)) < 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No kverdict-exporter is being scraped.
          description: No alert on the fleet can fire. Look at its Pod.
          runbook_url: docs/troubleshooting.md#kverdictexporterdown
