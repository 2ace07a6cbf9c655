package main

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Unstructured objects spare the example a dependency on Cluster API. Its types work the same way.
type object = unstructured.Unstructured

const clusterLabel = "cluster.x-k8s.io/cluster-name"

var (
	clusterAPI  = schema.GroupVersion{Group: "cluster.x-k8s.io", Version: "v1beta2"}
	checkKind   = clusterAPI.WithKind("MachineHealthCheck")
	clusterKind = clusterAPI.WithKind("Cluster")
	machineKind = clusterAPI.WithKind("Machine")
)

func newObject(kind schema.GroupVersionKind) *object {
	o := &object{}
	o.SetGroupVersionKind(kind)
	return o
}

func newList(kind schema.GroupVersionKind) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}

// templateOf returns the kind and name of a health check's external remediation template.
func templateOf(check *object) (template *object, found bool) {
	ref, _, _ := unstructured.NestedStringMap(check.Object, "spec", "remediation", "templateRef")
	template = newObject(schema.FromAPIVersionAndKind(ref["apiVersion"], ref["kind"]))
	template.SetNamespace(check.GetNamespace())
	template.SetName(ref["name"])
	return template, len(ref) > 0
}

func requestKind(template *object) schema.GroupVersionKind {
	kind := template.GroupVersionKind()
	kind.Kind = strings.TrimSuffix(kind.Kind, "Template")
	return kind
}

func requestFor(template, machine *object) *object {
	request := newObject(requestKind(template))
	request.SetNamespace(machine.GetNamespace())
	request.SetName(machine.GetName())
	return request
}

// updateStatus writes fields and conditions to a status, unless fields is nil and the conditions are
// there already. A write fails if the object is no longer the one that was judged.
func (r *reconciler) updateStatus(
	ctx context.Context, o *object, fields map[string]any, conditions ...metav1.Condition,
) error {
	var current struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &current); err != nil {
		return err
	}
	changed := fields != nil // The API server ignores a patch that changes nothing.
	for _, condition := range conditions {
		condition.ObservedGeneration = o.GetGeneration()
		changed = meta.SetStatusCondition(&current.Status.Conditions, condition) || changed
	}
	if !changed {
		return nil
	}
	status := map[string]any{"conditions": current.Status.Conditions}
	maps.Copy(status, fields)
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": o.GetResourceVersion()}, "status": status,
	})
	if err != nil {
		return err
	}
	return r.Status().Patch(ctx, o, client.RawPatch(types.MergePatchType, patch))
}
