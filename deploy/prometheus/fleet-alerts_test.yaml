# promtool test rules deploy/prometheus/fleet-alerts_test.yaml
rule_files: [fleet-alerts.yaml]
tests:
  - name: an unhealthy Machine is named with its own causes, across a new replica, until it is mended
    interval: 1m
    input_series:
      - series: kverdict_machine_health{object_namespace="fleet",kind="Machine",name="a",health="unhealthy",rule="remediation.node-condition",pod="old"}
        values: 1x9 stale
      - series: kverdict_machine_health{object_namespace="fleet",kind="Machine",name="a",health="unhealthy",rule="remediation.node-condition",pod="new"}
        values: _x10 1x10 stale
      - series: kverdict_machine_health{object_namespace="fleet",kind="Machine",name="b",health="suspect",rule="remediation.suspect"}
        values: 1x30
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="owner.quorum",severity="error"}
        values: 1x30
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="cause.node-unhealthy",severity="warning"}
        values: 1x30
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="machine.running",severity="note"}
        values: 1x30
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="b",rule="cause.node-gone",severity="warning"}
        values: 1x30
    alert_rule_test:
      - {alertname: KverdictMachineUnhealthy, eval_time: 14m}
      - alertname: KverdictMachineUnhealthy
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Machine, name: a, health: unhealthy, rule: remediation.node-condition}
            exp_annotations:
              summary: "Machine fleet/a is unhealthy: remediation.node-condition."
              description: "Findings: cause.node-unhealthy owner.quorum. Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictmachineunhealthy
      - {alertname: KverdictMachineUnhealthy, eval_time: 22m}

  - name: a remediation that lasts counts, and one that ends does not
    interval: 1m
    input_series:
      - series: kverdict_machine_health{object_namespace="fleet",kind="Machine",name="a",health="remediating"}
        values: 1x70
      - series: kverdict_machine_health{object_namespace="fleet",kind="Machine",name="b",health="remediating"}
        values: 1x50 stale
    alert_rule_test:
      - {alertname: KverdictRemediationUnfinished, eval_time: 49m}
      - alertname: KverdictRemediationUnfinished
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Machine, name: a, health: remediating}
            exp_annotations:
              summary: "The remediation of Machine fleet/a has not ended."
              description: "Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictremediationunfinished

  - name: a sick Machine without a health check
    interval: 1m
    input_series:
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="cause.unwatched",severity="warning"}
        values: 1x20
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="b",rule="cause.unhealthy",severity="warning"}
        values: 1x20
      - series: kverdict_findings{object_namespace="fleet",kind="MachineHealthCheck",name="c",rule="cause.selector-misses",severity="warning"}
        values: 1x20
    alert_rule_test:
      - alertname: KverdictMachineUnwatched
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Machine, name: a, rule: cause.unwatched}
            exp_annotations:
              summary: "Machine fleet/a is in trouble, and no health check acts on it."
              description: "Findings: cause.unwatched. Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictmachineunwatched

  - name: a stuck Machine counts while its cause changes, and one that only waits does not
    interval: 1m
    input_series:
      - series: kverdict_machine_stuck{object_namespace="fleet",kind="Machine",name="a",waiting_for="drain"}
        values: 1x10
      - series: kverdict_machine_stuck{object_namespace="fleet",kind="Machine",name="b",waiting_for="drain"}
        values: 0x10
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="drain.pod-unready",severity="warning"}
        values: 1x3 stale
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="drain.budget-never",severity="warning"}
        values: _x4 1x6
    alert_rule_test:
      - alertname: KverdictMachineStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Machine, name: a, waiting_for: drain}
            exp_annotations:
              summary: "Machine fleet/a is stuck, waiting for drain."
              description: "Findings: drain.budget-never. Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictmachinestuck

  - name: a closed gate counts only with unhealthy Machines behind it
    interval: 1m
    input_series:
      - series: kverdict_health_check_remediation_allowed{object_namespace="fleet",kind="MachineHealthCheck",name="blocked"}
        values: 0x20
      - series: kverdict_health_check_machines{object_namespace="fleet",kind="MachineHealthCheck",name="blocked",health="unhealthy"}
        values: 3x20
      - series: kverdict_health_check_remediation_allowed{object_namespace="fleet",kind="MachineHealthCheck",name="idle"}
        values: 0x20
      - series: kverdict_health_check_machines{object_namespace="fleet",kind="MachineHealthCheck",name="idle",health="unhealthy"}
        values: 0x20
      - series: kverdict_health_check_remediation_allowed{object_namespace="fleet",kind="MachineHealthCheck",name="open"}
        values: 1x20
      - series: kverdict_health_check_machines{object_namespace="fleet",kind="MachineHealthCheck",name="open",health="unhealthy"}
        values: 1x20
      - series: kverdict_health_check_machines{object_namespace="fleet",kind="MachineHealthCheck",name="idle",health="healthy"}
        values: 5x20
      - series: kverdict_findings{object_namespace="fleet",kind="MachineHealthCheck",name="blocked",rule="remediation.too-many-unhealthy",severity="error"}
        values: 1x20
    alert_rule_test:
      - {alertname: KverdictHealthCheckBlocked, eval_time: 9m}
      - alertname: KverdictHealthCheckBlocked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, object_namespace: fleet, kind: MachineHealthCheck, name: blocked}
            exp_annotations:
              summary: "MachineHealthCheck fleet/blocked may not remediate, with 3 unhealthy."
              description: "Findings: remediation.too-many-unhealthy. Run: kubectl kverdict -n fleet --name blocked"
              runbook_url: docs/troubleshooting.md#kverdicthealthcheckblocked
      - {alertname: KverdictErrorFound, eval_time: 20m}

  - name: missing replicas count unless they are only a note
    interval: 1m
    input_series:
      - series: kverdict_findings{object_namespace="fleet",kind="MachineSet",name="a",rule="replicas.short",severity="warning"}
        values: 1x40
      - series: kverdict_findings{object_namespace="fleet",kind="MachineSet",name="b",rule="replicas.short",severity="note"}
        values: 1x40
    alert_rule_test:
      - alertname: KverdictReplicasMissing
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: MachineSet, name: a, rule: replicas.short}
            exp_annotations:
              summary: "MachineSet fleet/a is short of replicas."
              description: "Findings: replicas.short. Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictreplicasmissing

  - name: replicas that differ count, and those that agree or are not seen do not
    interval: 1m
    input_series:
      - series: kverdict_mcm_replicas_wanted{object_namespace="fleet",kind="Shoot",name="a"}
        values: 1x40
      - series: kverdict_mcm_replicas_wanted{object_namespace="fleet",kind="Shoot",name="b"}
        values: 1x40
      - series: kverdict_mcm_replicas_wanted{object_namespace="fleet",kind="Shoot",name="c"}
        values: 1x40
      - series: kverdict_mcm_replicas_present{object_namespace="fleet",kind="Shoot",name="a"}
        values: 0x40
      - series: kverdict_mcm_replicas_present{object_namespace="fleet",kind="Shoot",name="b"}
        values: 1x40
    alert_rule_test:
      - alertname: KverdictMcmReplicasDiffer
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Shoot, name: a}
            exp_annotations:
              summary: "Shoot fleet/a should have machine-controller-manager at 1, and does not."
              description: "Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictmcmreplicasdiffer

  - name: an error counts, and a warning does not
    interval: 1m
    input_series:
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="a",rule="owner.quorum",severity="error"}
        values: 1x20
      - series: kverdict_findings{object_namespace="fleet",kind="Machine",name="b",rule="owner.preflight",severity="warning"}
        values: 1x20
    alert_rule_test:
      - alertname: KverdictErrorFound
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: Machine, name: a, rule: owner.quorum}
            exp_annotations:
              summary: "Machine fleet/a needs a person: owner.quorum."
              description: "Findings: owner.quorum. Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdicterrorfound

  - name: a subject without a verdict
    interval: 1m
    input_series:
      - series: kverdict_subject_error{object_namespace="fleet",kind="MachineHealthCheck",name="a",decision="remediation",code="invalid_argument"}
        values: 1x40
    alert_rule_test:
      - {alertname: KverdictSubjectUndecided, eval_time: 29m}
      - alertname: KverdictSubjectUndecided
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, kind: MachineHealthCheck, name: a, decision: remediation, code: invalid_argument}
            exp_annotations:
              summary: "MachineHealthCheck fleet/a gets no remediation verdict: invalid_argument."
              description: "Run: kubectl kverdict -n fleet --name a"
              runbook_url: docs/troubleshooting.md#kverdictsubjectundecided

  - name: a scope is stale while its reason changes
    interval: 1m
    input_series:
      - series: kverdict_scope_stale{object_namespace="fleet",cluster_name="prod",scope="machines",reason="loading"}
        values: 1x5 stale
      - series: kverdict_scope_stale{object_namespace="fleet",cluster_name="prod",scope="machines",reason="cluster_unreachable"}
        values: _x6 1x10
      - series: kverdict_scope_stale{object_namespace="fleet",cluster_name="lab",scope="machines",reason="none"}
        values: 0x20
    alert_rule_test:
      - {alertname: KverdictScopeStale, eval_time: 9m}
      - alertname: KverdictScopeStale
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, object_namespace: fleet, cluster_name: prod, scope: machines}
            exp_annotations:
              summary: "The verdicts on the machines of fleet/prod are stale: cluster_unreachable."
              description: "Trouble that begins there raises no alert."
              runbook_url: docs/troubleshooting.md#kverdictscopestale

  - name: an exporter that is cut off, cannot read a kind, and then goes
    interval: 1m
    input_series:
      - series: kverdict_exporter_up{peer="kverdict"}
        values: 0x20
      - series: kverdict_exporter_up{peer="api_server"}
        values: 1x20
      - series: kverdict_exporter_kind_readable{api_group="apps",kind="Deployment"}
        values: 0x20
      - series: kverdict_exporter_kind_readable{kind="Node"}
        values: 1x20
      - series: kverdict_exporter_build_info{version="1"}
        values: 1x20 stale
    alert_rule_test:
      - alertname: KverdictExporterCutOff
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, peer: kverdict}
            exp_annotations:
              summary: "kverdict-exporter cannot reach kverdict."
              description: "Trouble that begins in the fleet raises no alert. See the exporter's log."
              runbook_url: docs/troubleshooting.md#kverdictexportercutoff
      - alertname: KverdictKindUnreadable
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, api_group: apps, kind: Deployment}
            exp_annotations:
              summary: "kverdict-exporter cannot read Deployment.apps."
              description: "Verdicts that need that kind are stale, or name no cause."
              runbook_url: docs/troubleshooting.md#kverdictkindunreadable
      - {alertname: KverdictExporterDown, eval_time: 25m}
      - alertname: KverdictExporterDown
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No kverdict-exporter is being scraped."
              description: "No alert on the fleet can fire. Look at its Pod."
              runbook_url: docs/troubleshooting.md#kverdictexporterdown
