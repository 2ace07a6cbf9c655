// Package series turns kverdict's answers into Prometheus series.
package series

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/codes"
	"k8s.io/apimachinery/pkg/runtime/schema"

	pb "kverdict.dev/clients/go/kverdictv1"
)

// Prometheus gives every target a label `namespace`, and many installations add `cluster`.
func gauge(name, help string, labels ...string) *prometheus.Desc {
	subject := []string{"object_namespace", "cluster_name", "api_group", "kind", "name"}
	return prometheus.NewDesc("kverdict_"+name, help, append(subject, labels...), nil)
}

var (
	allowed  = gauge("health_check_remediation_allowed", "Whether the health check's gate is open.")
	paused   = gauge("health_check_paused", "Whether the health check is paused.")
	advisory = gauge("health_check_advisory", "Whether the health check was judged without its Nodes, or in doubt.")
	headroom = gauge("health_check_headroom_machines", "How many more machines may fail before the gate closes.")
	targets  = gauge("health_check_machines", "The health check's targets.", "health")

	health = gauge("machine_health", "How a health check finds the Machine, and by which rule. Always 1.",
		"health_check", "health", "rule")
	phase        = gauge("machine_phase", "The Machine's phase. Always 1.", "phase")
	stuck        = gauge("machine_stuck", "Whether the Machine has waited too long.", "waiting_for")
	waitingSince = gauge("machine_waiting_since_timestamp_seconds", "When the Machine's wait began.", "waiting_for")

	mcmWanted  = gauge("mcm_replicas_wanted", "The machine-controller-manager replicas that the Shoot needs.")
	mcmPresent = gauge("mcm_replicas_present", "The replicas that the machine-controller-manager Deployment is set to.")

	heldCPU = gauge("workload_held_back_cpu_cores",
		"How far a rule keeps the CPU requests of all pods from the recommendation.", "rule", "direction")
	heldMemory = gauge("workload_held_back_memory_bytes",
		"How far a rule keeps the memory requests of all pods from the recommendation.", "rule", "direction")

	findings     = gauge("findings", "The subject's findings.", "rule", "severity")
	subjectError = gauge("subject_error", "The subject has no answer. Always 1.", "decision", "code")
)

// The positions of a sample's labels. The last two are only those of a Machine's health.
const (
	namespaceAt = iota
	_
	groupAt
	kindAt
	nameAt
	healthCheckAt
	healthAt
)

// A Sample is the value of one series.
type Sample struct {
	desc   *prometheus.Desc
	labels []string
	value  float64
	// Reassuring samples say that all is well, which only a fresh answer may.
	Reassuring bool
}

// Metric returns the sample for a scrape.
func (s Sample) Metric() prometheus.Metric {
	return prometheus.MustNewConstMetric(s.desc, prometheus.GaugeValue, s.value, s.labels...)
}

// A Builder collects the samples of one answer.
type Builder struct {
	Cluster      string
	EvaluateTime time.Time
	// McmReplicas is what the cluster's machine-controller-manager is set to. Nil: it was not seen.
	McmReplicas *int32
	Samples     []Sample

	positions map[identity]int
}

type identity struct {
	desc   *prometheus.Desc
	labels string
}

// Add makes the samples of one result.
func (b *Builder) Add(result *pb.DecisionResult) {
	named := result.GetSubject()
	group := schema.FromAPIVersionAndKind(named.GetApiVersion(), "").Group
	s := subject{b, []string{named.GetNamespace(), b.Cluster, group, named.GetKind(), named.GetName()}}
	switch answer := result.Result.(type) {
	case *pb.DecisionResult_Remediation:
		s.addHealthCheck(answer.Remediation)
	case *pb.DecisionResult_MachinePhase:
		s.addPhase(answer.MachinePhase)
	case *pb.DecisionResult_McmReplicas:
		s.addMcm(answer.McmReplicas)
	case *pb.DecisionResult_Restrictions:
		s.addRestrictions(answer.Restrictions)
	case *pb.DecisionResult_Error:
		s.set(subjectError, 1, false, word(result.Decision, "DECISION_"), codeWord(answer.Error.Code))
	}
}

type subject struct {
	*Builder
	labels []string
}

func (s subject) name() string { return s.labels[nameAt] }

func (s subject) machine(name string) subject {
	return subject{s.Builder, append(slices.Clone(s.labels[:kindAt]), "Machine", name)}
}

// set makes a series once, however often it is given: a repeated one would fail the whole scrape.
func (s subject) set(desc *prometheus.Desc, value float64, reassuring bool, more ...string) {
	labels := slices.Concat(s.labels, more)
	for i, label := range labels {
		if !isIdentifier(label) {
			labels[i] = "invalid"
		}
	}
	id := identity{desc, strings.Join(labels, " ")}
	if position, known := s.positions[id]; known {
		if desc == findings {
			s.Samples[position].value += value
		}
		return
	}
	if s.positions == nil {
		s.positions = map[identity]int{}
	}
	s.positions[id] = len(s.Samples)
	s.Samples = append(s.Samples, Sample{desc, labels, value, reassuring})
}

func (s subject) addHealthCheck(answer *pb.EvaluateRemediationResponse) {
	s.addFindings(answer.Findings)
	s.set(paused, Number(answer.Paused), !answer.Paused)
	if answer.Paused {
		return
	}
	s.set(allowed, Number(answer.GetAllowed()), answer.GetAllowed())
	s.set(advisory, Number(answer.Advisory), !answer.Advisory)
	room, counts := answer.GetStatus().GetRemediationsAllowed(), answer.GetCounts()
	s.set(headroom, float64(room), room > 0)
	s.set(targets, float64(answer.GetStatus().GetCurrentHealthy()), true, "healthy")
	s.set(targets, float64(counts.GetUnhealthy()), counts.GetUnhealthy() == 0, "unhealthy")
	s.set(targets, float64(counts.GetPending()), counts.GetPending() == 0, "pending")
	for _, verdict := range answer.Machines {
		s.machine(verdict.Name).set(health, 1, verdict.Health == pb.MachineHealth_MACHINE_HEALTH_HEALTHY,
			s.name(), word(verdict.Health, "MACHINE_HEALTH_"), verdict.Rule)
	}
}

func (s subject) addPhase(answer *pb.DeriveMachinePhaseResponse) {
	s.addFindings(answer.Findings)
	if s.labels[kindAt] != "Machine" { // An owner of Machines has findings alone.
		return
	}
	awaited := word(answer.WaitingFor, "WAITING_FOR_")
	s.set(phase, 1, answer.Phase == pb.MachinePhase_MACHINE_PHASE_RUNNING, word(answer.Phase, "MACHINE_PHASE_"))
	s.set(stuck, Number(answer.Stuck), !answer.Stuck, awaited)
	if answer.WaitingDuration != nil {
		s.set(waitingSince, float64(s.EvaluateTime.Unix()-answer.WaitingDuration.Seconds), false, awaited)
	}
}

func (s subject) addMcm(answer *pb.ComputeMcmReplicasResponse) {
	s.addFindings(answer.Findings)
	agree := s.McmReplicas != nil && *s.McmReplicas == answer.GetReplicas()
	s.set(mcmWanted, float64(answer.GetReplicas()), agree)
	if s.McmReplicas != nil {
		s.set(mcmPresent, float64(*s.McmReplicas), agree)
	}
}

func (s subject) addRestrictions(answer *pb.ExplainRestrictionsResponse) {
	for _, restriction := range answer.Restrictions {
		s.addFinding(restriction.Rule, restriction.Severity)
	}
	for _, held := range answer.GetTotals().GetHeldBack() {
		for direction, sum := range map[string]*pb.RequestSum{"decrease": held.Savings, "increase": held.Increases} {
			if sum.GetCpuMillicores() > 0 {
				s.set(heldCPU, float64(sum.CpuMillicores)/1000, false, held.Rule, direction)
			}
			if sum.GetMemoryBytes() > 0 {
				s.set(heldMemory, float64(sum.MemoryBytes), false, held.Rule, direction)
			}
		}
	}
}

func (s subject) addFindings(all []*pb.Finding) {
	for _, finding := range all {
		s.addFinding(finding.Rule, finding.Severity)
	}
}

func (s subject) addFinding(rule string, severity pb.Severity) {
	s.set(findings, 1, severity == pb.Severity_SEVERITY_NOTE, rule, word(severity, "SEVERITY_"))
}

// Number returns 1 for true, and 0 for false.
func Number(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// word gives a value that only a newer server knows as its number.
func word(value interface{ String() string }, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(value.String(), prefix))
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

func codeWord(code int32) string {
	return strings.ToLower(wordBreak.ReplaceAllString(codes.Code(code).String(), "${1}_${2}"))
}

// A subject may be named by a field that no API server checks, such as a VPA's targetRef.
func isIdentifier(label string) bool {
	return len(label) <= 253 && !strings.ContainsFunc(label, func(c rune) bool {
		return !('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("-._", c))
	})
}
