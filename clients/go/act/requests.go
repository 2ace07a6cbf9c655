package act

import (
	"context"
	"fmt"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const clusterLabel = "cluster.x-k8s.io/cluster-name"

// external returns the kinds of a health check's template and requests, and the template's name.
func (r *remediation) external() (template, request schema.GroupVersionKind, name string) {
	ref := asMap(field(r.check.Object, "spec", "remediation", "templateRef"))
	if len(ref) == 0 {
		ref = asMap(field(r.check.Object, "spec", "remediationTemplate"))
	}
	template = schema.FromAPIVersionAndKind(text(ref, "apiVersion"), text(ref, "kind"))
	return template, template.GroupVersion().WithKind(strings.TrimSuffix(template.Kind, "Template")), text(ref, "name")
}

func (r *remediation) createRequest(ctx context.Context, t target) error {
	templateKind, kind, name := r.external()
	request := newObject(kind, t.machine.GetNamespace(), t.Name)
	if !r.verdict.evidence.has(kind.GroupKind()) {
		return failure(CreateRequest, request, fmt.Errorf("%s is no kind of request that could be listed", kind.GroupKind()))
	}
	template, err := r.cluster.get(ctx, templateKind, request.GetNamespace(), name)
	if err != nil {
		return failure(CreateRequest, request, err)
	}
	if template == nil || asMap(field(template.Object, "spec", "template")) == nil {
		return failure(CreateRequest, request, fmt.Errorf("there is no %s %s with a spec.template", templateKind.Kind, name))
	}
	fillRequest(request, template, t.machine)
	// A creation cannot be conditional on another object, so the Machine is read just before it.
	if err := r.confirm(ctx, t.machine, sameVersion); err != nil {
		return err
	}
	return r.do(CreateRequest, request, t.Message, func() error { return r.cluster.Create(ctx, request.DeepCopy()) })
}

func fillRequest(request, template, machine *object) {
	content := &object{Object: asMap(field(template.Object, "spec", "template"))}
	if spec := content.Object["spec"]; spec != nil {
		request.Object["spec"] = spec
	}
	labels, annotations := map[string]string{}, map[string]string{}
	maps.Copy(labels, content.GetLabels())
	maps.Copy(annotations, content.GetAnnotations())
	if cluster, has := machine.GetLabels()[clusterLabel]; has {
		labels[clusterLabel] = cluster
	}
	dialect := machine.GroupVersionKind().Group
	annotations[dialect+"/cloned-from-name"] = template.GetName()
	annotations[dialect+"/cloned-from-groupkind"] = template.GroupVersionKind().GroupKind().String()
	request.SetLabels(labels)
	request.SetAnnotations(annotations)
	request.SetOwnerReferences([]metav1.OwnerReference{{
		APIVersion: machine.GetAPIVersion(), Kind: machine.GetKind(), Name: machine.GetName(), UID: machine.GetUID(),
	}})
}

func (r *remediation) deleteRequest(ctx context.Context, t target) error {
	_, kind, _ := r.external()
	request := r.verdict.evidence.find(kind.GroupKind(), t.machine.GetNamespace(), t.Name)
	if request == nil {
		return fmt.Errorf("the %s of Machine %s was not listed", kind.Kind, t.Name)
	}
	if err := r.confirm(ctx, t.machine, sameVersion); err != nil {
		return err
	}
	return r.delete(ctx, DeleteRequest, request, t.Message)
}
