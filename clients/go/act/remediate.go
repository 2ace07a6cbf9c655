package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"kverdict.dev/clients/go/kverdictv1"
)

// The reasons of the Events on a Machine, once its action has worked.
var eventReasons = map[kverdictv1.RemediationAction]string{
	kverdictv1.RemediationAction_REMEDIATION_ACTION_MARK_FOR_OWNER:          "MachineMarkedUnhealthy",
	kverdictv1.RemediationAction_REMEDIATION_ACTION_DELETE_MACHINE:          "MachineDeleted",
	kverdictv1.RemediationAction_REMEDIATION_ACTION_ANNOTATE_EXTERNAL:       "ExternalAnnotationAdded",
	kverdictv1.RemediationAction_REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST: "ExternalRequestCreated",
	kverdictv1.RemediationAction_REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST: "ExternalRequestDeleted",
}

// Remediate carries out the verdict on a MachineHealthCheck: its status and Events, and each
// Machine's conditions and action. It writes nothing for a paused or an advisory answer, and takes
// an answer as advisory if the Machines or the Nodes could not be listed.
//
// One Machine's failure does not stop the others. [ErrStale] does, since whatever has changed may
// have closed the gate.
func (a *Actor) Remediate(ctx context.Context, verdict Verdict) (Report, error) {
	answer, err := verdict.Remediation()
	switch {
	case err != nil:
		return Report{}, err
	case answer.Paused:
		return Report{Withheld: "paused"}, nil
	case isAdvice(verdict, answer):
		return Report{Withheld: "advice", RequeueAfter: answer.RequeueAfter.AsDuration()}, nil
	}
	r, err := planRemediation(verdict, answer)
	if err != nil {
		return Report{}, err
	}
	r.writer = writer{Actor: a, decided: verdict.decided, report: Report{RequeueAfter: answer.RequeueAfter.AsDuration()}}
	err = r.run(ctx)
	return r.report, err
}

// isAdvice does not leave a failed list to the server, which weighs only the doubts that could change
// an action. The counts of a status rest on every Machine and Node.
func isAdvice(verdict Verdict, answer *kverdictv1.EvaluateRemediationResponse) bool {
	machines := schema.FromAPIVersionAndKind(verdict.Subject().GetApiVersion(), "Machine").GroupKind()
	return answer.Advisory || !verdict.evidence.has(machines) || !verdict.evidence.has(nodeKind.GroupKind())
}

type remediation struct {
	writer
	verdict Verdict
	events  []*kverdictv1.RemediationEvent
	check   *object
	status  map[string]any // Nil: the health check's is up to date.
	targets []target       // Only the Machines that need a write.
}

type target struct {
	*kverdictv1.RemediationVerdict
	machine *object
	status  map[string]any // Nil: it is up to date.
}

func (t target) hasAction() bool {
	return t.Action != kverdictv1.RemediationAction_REMEDIATION_ACTION_NONE &&
		t.Action != kverdictv1.RemediationAction_REMEDIATION_ACTION_WAIT
}

func planRemediation(verdict Verdict, answer *kverdictv1.EvaluateRemediationResponse) (*remediation, error) {
	objects := verdict.judged()
	check, err := objects.subject(verdict)
	if err != nil {
		return nil, err
	}
	r := &remediation{verdict: verdict, events: answer.Events, check: check, status: checkStatus(check, answer)}
	for _, each := range answer.Machines {
		t := target{RemediationVerdict: each}
		if t.Reason == "" && !t.hasAction() {
			continue
		}
		if t.machine, err = objects.require(r.kindInGroup("Machine"), check.GetNamespace(), t.Name); err != nil {
			return nil, err
		}
		if t.status = machineStatus(t.machine, each); t.status != nil || t.hasAction() {
			r.targets = append(r.targets, t)
		}
	}
	return r, nil
}

// needsWrite says whether Remediate would write more than Events.
func needsWrite(verdict Verdict) bool {
	answer, err := verdict.Remediation()
	if err != nil || answer.Paused || isAdvice(verdict, answer) {
		return false
	}
	r, err := planRemediation(verdict, answer)
	return err == nil && (r.status != nil || len(r.targets) > 0)
}

func (r *remediation) run(ctx context.Context) error {
	if r.status != nil {
		if err := r.confirmAge(); err != nil {
			return err
		}
		written, err := r.writeStatus(ctx, WriteStatus, r.check, "", r.status)
		if err != nil {
			return err
		}
		r.check = written
	}
	var failures []error
	for _, event := range r.events {
		failures = append(failures, r.record(ctx, r.check, event.Type, event.Reason, event.Message, event.Message))
	}
	for _, t := range r.targets {
		err := r.treat(ctx, t)
		failures = append(failures, err)
		if errors.Is(err, ErrStale) || ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (r *remediation) treat(ctx context.Context, t target) error {
	reason, known := eventReasons[t.Action]
	if t.hasAction() && !known {
		return fmt.Errorf("the action %s for Machine %s is unknown to this package; upgrade it", t.Action, t.Name)
	}
	// A failed check is enough for an owner that has been asked to remediate before.
	if t.hasAction() || t.Health != kverdictv1.MachineHealth_MACHINE_HEALTH_HEALTHY {
		if err := r.confirmGrounds(ctx, t.machine); err != nil {
			return err
		}
	}
	if err := r.confirmAge(); err != nil {
		return err
	}
	if t.status != nil {
		action := WriteStatus
		if t.Action == kverdictv1.RemediationAction_REMEDIATION_ACTION_MARK_FOR_OWNER {
			action = MarkForOwner
		}
		var err error
		if t.machine, err = r.writeStatus(ctx, action, t.machine, t.Message, t.status); err != nil {
			return err
		}
	}
	if !t.hasAction() {
		return nil
	}
	if err := r.carryOut(ctx, t); err != nil {
		return err
	}
	return r.record(ctx, t.machine, "Normal", reason, t.Message, t.machine.GetResourceVersion())
}

func (r *remediation) carryOut(ctx context.Context, t target) error {
	switch t.Action {
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_DELETE_MACHINE:
		return r.delete(ctx, DeleteMachine, t.machine, t.Message)
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_ANNOTATE_EXTERNAL:
		metadata := map[string]any{"annotations": map[string]any{"host.metal3.io/external-remediation": ""}}
		return r.do(AnnotateMachine, t.machine, t.Message, func() error {
			return r.cluster.Patch(ctx, t.machine.DeepCopy(), mergePatch{types.MergePatchType, map[string]any{"metadata": metadata}})
		})
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
		return r.createRequest(ctx, t)
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST:
		return r.deleteRequest(ctx, t)
	}
	return nil // A mark is in the status.
}

// confirmGrounds reads again what a write to a Machine rests on but cannot be conditional on.
func (r *remediation) confirmGrounds(ctx context.Context, machine *object) error {
	if err := r.confirmNode(ctx, machine); err != nil {
		return err
	}
	name := text(r.check.Object, "spec", "clusterName")
	// Its status follows that of its Machines, so only its spec, which can pause it, is compared.
	if cluster := r.verdict.evidence.find(r.kindInGroup("Cluster"), r.check.GetNamespace(), name); cluster != nil {
		if err := r.confirm(ctx, cluster, sameSpec); err != nil {
			return err
		}
	}
	return r.confirm(ctx, r.check, sameVersion)
}

func (r *remediation) confirmNode(ctx context.Context, machine *object) error {
	name := text(machine.Object, "status", "nodeRef", "name")
	if name == "" {
		return r.confirmNoneJoined(ctx, machine)
	}
	current, err := r.nodes.get(ctx, nodeKind, "", name)
	if err != nil {
		return fmt.Errorf("reading Node %s again: %w", name, err)
	}
	if !slices.Equal(healthOf(current), healthOf(r.verdict.evidence.find(nodeKind.GroupKind(), "", name))) {
		return changed(newObject(nodeKind, "", name))
	}
	return nil
}

// confirmNoneJoined looks for a new Node that may be the Machine's: one registers before it is named.
func (r *remediation) confirmNoneJoined(ctx context.Context, machine *object) error {
	nodes, err := r.nodes.list(ctx, nodeKind, "", fromAPIServer)
	if err != nil {
		return fmt.Errorf("listing the Nodes again: %w", err)
	}
	own := providerID(machine)
	for _, node := range nodes {
		id, was := providerID(&node), r.verdict.evidence.find(nodeKind.GroupKind(), "", node.GetName())
		isNew := was == nil || was.GetUID() != node.GetUID() || providerID(was) != id
		if isNew && (id == "" || own == "" || id == own) {
			return changed(&node)
		}
	}
	return nil
}

func providerID(o *object) string {
	return strings.ToLower(text(o.Object, "spec", "providerID"))
}

// healthOf returns what tells one state of a Node from another, heartbeats aside.
func healthOf(node *object) []string {
	if node == nil {
		return nil
	}
	health := []string{string(node.GetUID())}
	conditions, _ := field(node.Object, "status", "conditions").([]any)
	for _, each := range conditions {
		c := asMap(each)
		health = append(health, text(c, "type"), text(c, "status"), text(c, "lastTransitionTime"))
	}
	return health
}

func (r *remediation) kindInGroup(kind string) schema.GroupKind {
	return schema.GroupKind{Group: r.check.GroupVersionKind().Group, Kind: kind}
}
