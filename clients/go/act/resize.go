package act

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"kverdict.dev/clients/go/kverdictv1"
)

var (
	recommendationKind = schema.GroupKind{Group: "kverdict.dev", Kind: "Recommendation"}
	clusterConfig      = schema.GroupKind{Group: "perfectscale.io", Kind: "ClusterAutomationConfig"}
	namespaceConfig    = schema.GroupKind{Group: "perfectscale.io", Kind: "NamespaceAutomationConfig"}
	workloadConfig     = schema.GroupKind{Group: "perfectscale.io", Kind: "WorkloadAutomationConfig"}
)

// Resize carries out the verdict on a workload: it saves the history, applies the patch, resizes
// the Pods that have a patch of their own, and keeps an Event for each restriction. A proposed
// patch is never applied.
func (a *Actor) Resize(ctx context.Context, verdict Verdict) (Report, error) {
	answer, err := verdict.Restrictions()
	if err != nil {
		return Report{}, err
	}
	objects := verdict.judged()
	workload, err := objects.subject(verdict)
	if err != nil {
		return Report{}, err
	}
	r := &resizing{
		writer: writer{Actor: a, decided: verdict.decided}, evidence: verdict.evidence, answer: answer, workload: workload,
	}
	if answer.NextEligibleTime != nil {
		r.report.RequeueAfter = max(answer.NextEligibleTime.AsTime().Sub(answer.EvaluateTime.AsTime()), time.Second)
	}
	var failures []error
	if answer.Patch != "" {
		if err := r.prepare(objects); err != nil {
			return Report{}, err
		}
		if err := r.patchWorkload(ctx); err != nil {
			return r.report, err
		}
		failures = r.resizePods(ctx)
	} else if answer.ProposedPatch != "" {
		r.report.Withheld = "advice"
	}
	for _, each := range answer.Restrictions {
		failures = append(failures, r.record(ctx, workload, "Normal", each.Rule, each.Message+" "+each.Remedy,
			each.Container, each.Resource.String(), each.Origin))
	}
	return r.report, errors.Join(failures...)
}

type resizing struct {
	writer
	evidence *Evidence
	answer   *kverdictv1.ExplainRestrictionsResponse
	workload *object
	patch    client.Patch
	history  *object // Nil: none is kept.
	pods     []*object
}

// prepare finds every reason to refuse, before anything is written.
func (r *resizing) prepare(objects judged) (err error) {
	if r.patch, err = parsePatch(r.answer.PatchType, r.answer.Patch); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r.answer.PodPatches)) {
		pod, err := objects.require(schema.GroupKind{Kind: "Pod"}, r.workload.GetNamespace(), name)
		if err != nil {
			return err
		}
		r.pods = append(r.pods, pod)
	}
	if !r.evidence.has(recommendationKind) {
		if r.options.WithoutHistory {
			return nil
		}
		return fmt.Errorf("%w: the cluster stores no Recommendations, so no limit on frequency would hold; "+
			"apply deploy/crds/recommendations.yaml", ErrRefused)
	}
	r.history = &object{}
	if err := r.history.UnmarshalJSON([]byte(r.answer.GetHistory().GetRecommendation())); err != nil {
		return fmt.Errorf("%w: the answer has no history to save: %w", ErrRefused, err)
	}
	return nil
}

func parsePatch(kind kverdictv1.PatchType, patch string) (client.Patch, error) {
	switch kind {
	case kverdictv1.PatchType_PATCH_TYPE_JSON:
		var operations []any
		err := json.Unmarshal([]byte(patch), &operations)
		return jsonPatch(operations), err
	case kverdictv1.PatchType_PATCH_TYPE_STRATEGIC_MERGE:
		var fields map[string]any
		err := json.Unmarshal([]byte(patch), &fields)
		return mergePatch{types.StrategicMergePatchType, fields}, err
	}
	return nil, fmt.Errorf("%w: the patch type %s is unknown to this package; upgrade it", ErrRefused, kind)
}

func (r *resizing) patchWorkload(ctx context.Context) error {
	for _, kind := range []schema.GroupKind{clusterConfig, namespaceConfig, workloadConfig} {
		if err := r.confirmConfigs(ctx, kind); err != nil {
			return err
		}
	}
	if !r.options.DryRun {
		// The history goes first, so this trial keeps a patch that is refused out of it.
		if err := r.cluster.Patch(ctx, r.workload.DeepCopy(), r.patch, client.DryRunAll); err != nil {
			return failure(PatchWorkload, r.workload, err)
		}
	}
	if err := r.confirmAge(); err != nil {
		return err
	}
	if r.history != nil {
		if err := r.do(SaveHistory, r.history, "", func() error { return r.saveHistory(ctx) }); err != nil {
			return err
		}
	}
	return r.do(PatchWorkload, r.workload, r.answer.Patch, func() error {
		return r.cluster.Patch(ctx, r.workload.DeepCopy(), r.patch)
	})
}

func (r *resizing) saveHistory(ctx context.Context) error {
	stored := r.evidence.find(recommendationKind, r.history.GetNamespace(), r.history.GetName())
	if stored == nil {
		return r.cluster.Create(ctx, r.history.DeepCopy())
	}
	return r.cluster.Patch(ctx, stored.DeepCopy(), mergePatch{types.MergePatchType, r.history.Object})
}

// resizePods comes after the workload's patch, which their restarts would otherwise make stale.
func (r *resizing) resizePods(ctx context.Context) (failures []error) {
	for _, pod := range r.pods {
		detail := r.answer.PodPatches[pod.GetName()]
		failures = append(failures, r.do(ResizePod, pod, detail, func() error {
			patch, err := parsePatch(kverdictv1.PatchType_PATCH_TYPE_STRATEGIC_MERGE, detail)
			if err != nil {
				return err
			}
			return r.cluster.SubResource("resize").Patch(ctx, pod.DeepCopy(), patch)
		}))
	}
	return failures
}

// confirmConfigs stops a long pass once somebody has turned automation off.
func (r *resizing) confirmConfigs(ctx context.Context, kind schema.GroupKind) error {
	if !r.evidence.has(kind) {
		return nil
	}
	namespace := r.workload.GetNamespace()
	if kind == clusterConfig {
		namespace = ""
	}
	listed, err := r.cluster.list(ctx, r.evidence.listed[kind], namespace, fromAPIServer)
	if err != nil {
		return fmt.Errorf("listing %s again: %w", kind, err)
	}
	was, current := maps.Clone(r.evidence.all(kind, namespace)), map[string]*object{}
	for _, config := range listed {
		current[config.GetName()] = &config
	}
	ofAnother := func(_ string, config *object) bool {
		return kind == workloadConfig && text(config.Object, "spec", "targetRef", "name") != r.workload.GetName()
	}
	maps.DeleteFunc(was, ofAnother)
	maps.DeleteFunc(current, ofAnother)
	if !maps.EqualFunc(was, current, sameSpec) {
		return fmt.Errorf("%w: a %s has changed", ErrStale, kind.Kind)
	}
	return nil
}
