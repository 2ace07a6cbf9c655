package kverdict

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
)

// ErrSecret is in the error of [Client.DecideObjects] when it is given a Secret.
var ErrSecret = errors.New("no decision reads a Secret, so none is sent")

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// encode returns one JSON text for each object, with lists taken apart.
func encode(scheme runtime.ObjectTyper, objects []runtime.Object) ([]string, error) {
	e := encoder{scheme: scheme}
	for i, object := range objects {
		if err := e.add(object, schema.GroupVersionKind{}); err != nil {
			return nil, fmt.Errorf("kverdict: objects[%d]: %w", i, err)
		}
	}
	return e.documents, nil
}

type encoder struct {
	scheme    runtime.ObjectTyper
	documents []string
}

// add encodes an object. If it is an item, implied is the kind that its list gives it.
func (e *encoder) add(object runtime.Object, implied schema.GroupVersionKind) error {
	if isNil(object) {
		return errNil
	}
	switch o := object.(type) {
	case *runtime.Unknown:
		parsed := &unstructured.Unstructured{}
		if err := json.Unmarshal(o.Raw, &parsed.Object); err != nil {
			return fmt.Errorf("not a JSON object: %w", err)
		}
		object = parsed
	case *metav1.PartialObjectMetadata:
		// A Machine sent this way would look as if it had never joined, and be remediated.
		return errors.New("PartialObjectMetadata would read as an empty spec and status; pass the whole object")
	}
	if meta.IsListType(object) {
		return e.addItems(object)
	}
	kind, err := kindOf(e.scheme, object, implied)
	if err != nil {
		return err
	}
	if kind.Group == "" && kind.Kind == "Secret" {
		return ErrSecret
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return err
	}
	if items := content["items"]; items != nil && strings.HasSuffix(kind.Kind, "List") {
		return fmt.Errorf("items: a %T cannot be checked for Secrets; use []any", items)
	}
	document, err := json.Marshal(trimmed(content, kind))
	e.documents = append(e.documents, string(document))
	return err
}

func (e *encoder) addItems(list runtime.Object) error {
	var implied schema.GroupVersionKind
	if kind, err := kindOf(e.scheme, list, implied); err == nil { // Else each item must have its own.
		implied = kind.GroupVersion().WithKind(strings.TrimSuffix(kind.Kind, "List"))
	}
	items, err := itemsOf(list)
	if err != nil {
		return err
	}
	for i, item := range items {
		if err := e.add(item, implied); err != nil {
			return fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return nil
}

func itemsOf(list runtime.Object) (items []runtime.Object, err error) {
	content, isUnstructured := list.(runtime.Unstructured)
	if !isUnstructured {
		return meta.ExtractList(list)
	}
	err = content.EachListItem(func(item runtime.Object) error {
		items = append(items, item)
		return nil
	})
	return items, err
}

var errNil = errors.New("the object is nil")

func isNil(object runtime.Object) bool {
	value := reflect.ValueOf(object)
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

func kindOf(
	scheme runtime.ObjectTyper, object runtime.Object, implied schema.GroupVersionKind,
) (schema.GroupVersionKind, error) {
	if isNil(object) {
		return implied, errNil
	}
	own := object.GetObjectKind().GroupVersionKind()
	if own.Kind != "" && own.Version != "" {
		return own, nil
	}
	if implied.Kind != "" && (own.Kind == "" || own.Kind == implied.Kind) {
		return implied, nil
	}
	if _, isUnstructured := object.(runtime.Unstructured); isUnstructured {
		return own, errors.New("the unstructured object lacks apiVersion or kind")
	}
	kinds, _, err := scheme.ObjectKinds(object)
	if err != nil {
		return own, fmt.Errorf("%T has no kind; pass WithScheme a scheme that knows it", object)
	}
	if len(kinds) != 1 {
		return own, fmt.Errorf("%T may be any of %v; set its apiVersion and kind", object, kinds)
	}
	return kinds[0], nil
}

// trimmed copies the maps that it edits, because content may belong to an informer's cache.
func trimmed(content map[string]any, kind schema.GroupVersionKind) map[string]any {
	object := map[string]any{}
	maps.Copy(object, content)
	object["apiVersion"], object["kind"] = kind.ToAPIVersionAndKind()
	if metadata, ok := object["metadata"].(map[string]any); ok {
		metadata = without(metadata, "managedFields")
		switch annotations := metadata["annotations"].(type) {
		case map[string]any:
			metadata["annotations"] = without(annotations, lastApplied)
		case map[string]string:
			metadata["annotations"] = without(annotations, lastApplied)
		}
		object["metadata"] = metadata
	}
	return object
}

func without[Value any](entries map[string]Value, key string) map[string]Value {
	entries = maps.Clone(entries)
	delete(entries, key)
	return entries
}
