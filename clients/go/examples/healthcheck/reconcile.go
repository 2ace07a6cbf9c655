package main

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdictv1"
)

// The reconciler reads past every cache (controller-runtime caches no unstructured reads), because a
// stale object can condemn a healthy machine.
type reconciler struct {
	client.Client
	nodes    client.Reader
	events   events.EventRecorder
	kverdict *kverdict.Client
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	check := newObject(checkKind)
	if err := r.Get(ctx, request.NamespacedName, check); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	verdict, judged, err := r.decide(ctx, check)
	if err != nil {
		return ctrl.Result{}, err // Nothing has been changed, and the request is tried again.
	}
	if verdict.Paused || verdict.Advisory {
		ctrl.LoggerFrom(ctx).Info("leaving it alone", "paused", verdict.Paused, "advisory", verdict.Advisory)
		return ctrl.Result{}, nil
	}
	if err := r.writeCheck(ctx, check, verdict); err != nil {
		return ctrl.Result{}, err
	}
	for _, event := range verdict.Events {
		r.events.Eventf(check, nil, event.Type, event.Reason, "Remediate", "%s", event.Message)
	}
	var failures []error // One machine's failure must not starve the others.
	for _, machine := range verdict.Machines {
		failures = append(failures, r.act(ctx, check, judged, machine))
	}
	if err := errors.Join(failures...); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: verdict.RequeueAfter.AsDuration()}, nil
}

// snapshot holds objects as kverdict saw them, by kind and name.
type snapshot map[schema.GroupVersionKind]map[string]*object

// decide returns kverdict's answer, and the objects that it is about.
func (r *reconciler) decide(
	ctx context.Context, check *object,
) (*kverdictv1.EvaluateRemediationResponse, snapshot, error) {
	kinds := []schema.GroupVersionKind{clusterKind, machineKind}
	if template, found := templateOf(check); found {
		kinds = append(kinds, requestKind(template))
	}
	// The Nodes are listed last, so that each one that a Machine names is there unless it is gone.
	nodes := &corev1.NodeList{}
	objects := []runtime.Object{check, nodes}
	judged := snapshot{}
	for _, kind := range kinds {
		list := newList(kind)
		if err := r.List(ctx, list, client.InNamespace(check.GetNamespace())); err != nil {
			return nil, nil, err
		}
		objects = append(objects, list)
		judged[kind] = map[string]*object{}
		for _, item := range list.Items {
			judged[kind][item.GetName()] = &item
		}
	}
	if err := r.nodes.List(ctx, nodes); err != nil {
		return nil, nil, err
	}
	answer, err := r.kverdict.DecideObjects(ctx, kverdict.Query{
		NodesComplete: true,
		Decisions:     []kverdictv1.Decision{kverdictv1.Decision_DECISION_REMEDIATION},
	}, objects...)
	if err != nil {
		return nil, nil, err
	}
	verdict, err := answer.For(check).Remediation()
	return verdict, judged, err
}

func (r *reconciler) writeCheck(
	ctx context.Context, check *object, verdict *kverdictv1.EvaluateRemediationResponse,
) error {
	gate, counts := verdict.Condition, verdict.Status
	return r.updateStatus(ctx, check, map[string]any{
		"observedGeneration":  gate.ObservedGeneration,
		"expectedMachines":    counts.ExpectedMachines,
		"currentHealthy":      counts.CurrentHealthy,
		"remediationsAllowed": counts.RemediationsAllowed,
		"targets":             counts.Targets,
	}, metav1.Condition{
		Type: gate.Type, Status: metav1.ConditionStatus(gate.Status), Reason: gate.Reason, Message: gate.Message,
	})
}

func (r *reconciler) act(
	ctx context.Context, check *object, judged snapshot, verdict *kverdictv1.RemediationVerdict,
) error {
	machine := judged[machineKind][verdict.Name]
	var conditions []metav1.Condition
	if verdict.Reason != "" {
		// Without verdict.Message, which may change with the clock and so cause a write every time.
		succeeded := metav1.Condition{Type: "HealthCheckSucceeded", Status: "False", Reason: verdict.Reason}
		if verdict.Health == kverdictv1.MachineHealth_MACHINE_HEALTH_HEALTHY {
			succeeded.Status = "True"
		}
		conditions = append(conditions, succeeded)
	}
	if verdict.Action == kverdictv1.RemediationAction_REMEDIATION_ACTION_MARK_FOR_OWNER {
		conditions = append(conditions,
			metav1.Condition{Type: "OwnerRemediated", Status: "False", Reason: "WaitingForRemediation"})
	}
	var fields map[string]any
	if verdict.Action != kverdictv1.RemediationAction_REMEDIATION_ACTION_NONE &&
		verdict.Action != kverdictv1.RemediationAction_REMEDIATION_ACTION_WAIT {
		fields = map[string]any{} // The write is what proves that the verdict is not stale.
	}
	if err := r.updateStatus(ctx, machine, fields, conditions...); err != nil {
		return fmt.Errorf("updating Machine %s: %w", verdict.Name, err)
	}
	switch verdict.Action {
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
		return r.createRequest(ctx, check, machine)
	case kverdictv1.RemediationAction_REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST:
		template, _ := templateOf(check)
		request := judged[requestKind(template)][verdict.Name]
		uid, version := request.GetUID(), request.GetResourceVersion()
		return client.IgnoreNotFound(r.Delete(ctx, request, client.Preconditions{UID: &uid, ResourceVersion: &version}))
	}
	return nil
}

func (r *reconciler) createRequest(ctx context.Context, check, machine *object) error {
	template, _ := templateOf(check)
	if err := r.Get(ctx, client.ObjectKeyFromObject(template), template); err != nil {
		return err
	}
	request := requestFor(template, machine)
	if spec, found, _ := unstructured.NestedMap(template.Object, "spec", "template", "spec"); found {
		request.Object["spec"] = spec
	}
	request.SetLabels(map[string]string{clusterLabel: machine.GetLabels()[clusterLabel]})
	request.SetOwnerReferences([]metav1.OwnerReference{{
		APIVersion: machine.GetAPIVersion(), Kind: machine.GetKind(), Name: machine.GetName(), UID: machine.GetUID(),
	}})
	return client.IgnoreAlreadyExists(r.Create(ctx, request))
}
