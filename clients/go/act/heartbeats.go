package act

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// IgnoreHeartbeats drops an update that changes only the lastHeartbeatTime of conditions, which no
// decision reads. It suits a watch of any kind, typed or unstructured. A resync still passes.
func IgnoreHeartbeats() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		if e.ObjectOld.GetResourceVersion() == e.ObjectNew.GetResourceVersion() {
			return true
		}
		before, after := withoutHeartbeats(e.ObjectOld), withoutHeartbeats(e.ObjectNew)
		return before == nil || !reflect.DeepEqual(before, after)
	}}
}

func withoutHeartbeats(o client.Object) map[string]any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o.DeepCopyObject())
	if err != nil {
		return nil
	}
	unstructured.RemoveNestedField(fields, "metadata", "resourceVersion")
	unstructured.RemoveNestedField(fields, "metadata", "managedFields")
	conditions, _ := field(fields, "status", "conditions").([]any)
	for _, each := range conditions {
		delete(asMap(each), "lastHeartbeatTime")
	}
	return fields
}
