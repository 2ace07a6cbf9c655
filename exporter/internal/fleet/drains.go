package fleet

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/kube"
)

// What holds a drain is listed while there is one. Watching every cluster's Pods would cost far more.
var (
	pods        = stableResource("", "Pod", "pods")
	budgets     = stableResource("policy", "PodDisruptionBudget", "poddisruptionbudgets")
	daemonSets  = stableResource("apps", "DaemonSet", "daemonsets")
	namespaces  = stableResource("", "Namespace", "namespaces")
	volumes     = stableResource("", "PersistentVolume", "persistentvolumes")
	attachments = stableResource("storage.k8s.io", "VolumeAttachment", "volumeattachments")
)

func stableResource(group, kind, plural string) kube.Resource {
	return kube.Resource{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}, Plural: plural}
}

func isListedForDrains(kind schema.GroupKind) bool {
	return slices.ContainsFunc([]kube.Resource{pods, budgets, daemonSets, namespaces, volumes, attachments},
		func(resource kube.Resource) bool { return resource.GroupKind() == kind })
}

// drains has the Nodes that are being emptied, and for each whether its volumes are waited for.
type drains map[string]bool

func drainsIn(results []*pb.DecisionResult, e *evidence) drains {
	found := drains{}
	if e.nodesFrom == nil {
		return found
	}
	steps := map[string]pb.WaitingFor{}
	for _, result := range results {
		if result.Subject.GetKind() == "Machine" {
			steps[result.Subject.Name] = result.GetMachinePhase().GetWaitingFor()
		}
	}
	for _, machine := range e.machines {
		switch steps[machine.Name] {
		case pb.WaitingFor_WAITING_FOR_PRE_DRAIN_HOOK, pb.WaitingFor_WAITING_FOR_DRAIN:
			found[machine.About] = false
		case pb.WaitingFor_WAITING_FOR_VOLUME_DETACH:
			found[machine.About] = true
		}
	}
	delete(found, "")
	return found
}

// A drainLister gathers each object once, and a doubt for each kind that it could not list.
type drainLister struct {
	caches  *caches
	cluster *source
	objects map[objectID]*kube.Object
	failed  map[schema.GroupKind]bool
}

func (c *caches) listForDrains(ctx context.Context, cluster *source, wanted drains) []*kube.Object {
	l := drainLister{c, cluster, map[objectID]*kube.Object{}, map[schema.GroupKind]bool{}}
	var leaving []*kube.Object
	for node := range wanted {
		onNode := kube.Selection{Fields: fields.OneTermEqualSelector("spec.nodeName", node).String()}
		leaving = append(leaving, l.list(ctx, pods, onNode)...)
	}
	if len(leaving) > 0 {
		l.list(ctx, daemonSets, kube.Selection{})
		l.list(ctx, namespaces, kube.Selection{})
		podLabels := labelsByNamespace(leaving)
		for _, budget := range l.list(ctx, budgets, kube.Selection{}) {
			selector := selectorOf(budget)
			if slices.ContainsFunc(podLabels[budget.Namespace], selector.Matches) {
				l.list(ctx, pods, kube.Selection{Namespace: budget.Namespace, Labels: selector.String()})
			}
		}
	}
	if slices.Contains(slices.Collect(maps.Values(wanted)), true) {
		l.list(ctx, volumes, kube.Selection{})
		l.list(ctx, attachments, kube.Selection{})
	}
	return slices.Collect(maps.Values(l.objects))
}

func (l drainLister) list(ctx context.Context, resource kube.Resource, selection kube.Selection) []*kube.Object {
	kind := resource.GroupKind()
	if l.failed[kind] { // The next list would only fail as slowly.
		return nil
	}
	objects, err := l.caches.collect(ctx, l.cluster, resource, selection)
	if err != nil {
		l.failed[kind] = true
		l.objects[objectID{GroupKind: kind}] = doubtAbout(kind)
	}
	for _, object := range objects {
		l.objects[objectID{kind, object.NamespacedName}] = object
	}
	return objects
}

func labelsByNamespace(objects []*kube.Object) map[string][]labels.Labels {
	found := map[string][]labels.Labels{}
	for _, object := range objects {
		var parsed struct{ Metadata struct{ Labels labels.Set } }
		if json.Unmarshal(object.JSON, &parsed) == nil {
			found[object.Namespace] = append(found[object.Namespace], parsed.Metadata.Labels)
		}
	}
	return found
}

func selectorOf(budget *kube.Object) labels.Selector {
	var parsed struct {
		Spec struct{ Selector *metav1.LabelSelector }
	}
	if json.Unmarshal(budget.JSON, &parsed) == nil {
		if selector, err := metav1.LabelSelectorAsSelector(parsed.Spec.Selector); err == nil {
			return selector
		}
	}
	return labels.Nothing()
}
