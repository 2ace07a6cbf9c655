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

// controller-runtime's cache puts this token on every list, whole or not.
const noContinue = "continue-not-supported"

// encode returns one JSON text for each object, with lists taken apart.
func encode(scheme runtime.ObjectTyper, objects []runtime.Object) ([]string, error) {
	e := encoder{scheme: scheme}
	for i, object := range objects {
		if err := e.add(object, schema.GroupVersionKind{}); err != nil {
			return nil, fmt.Errorf("kverdict: objects[%d]: %w", i, err)
		}
	}
	return e.documents()
}

type encoder struct {
	scheme  runtime.ObjectTyper
	entries []entry
	page    *page // Of the list that is being taken apart.
	paged   bool  // Some list is one of several pages.
}

type entry struct {
	object map[string]any // Nil for a list without items.
	page   *page
}

// A page is what shows whether a list is whole. One that was cut off has lost only its kind.
type page struct {
	APIVersion string           `json:"apiVersion"`
	Kind       string           `json:"kind,omitempty"`
	Metadata   metav1.ListMeta  `json:"metadata"`
	Items      []map[string]any `json:"items"`
}

// documents leaves an item inside its list if the server has to see that. Only the server can tell
// whether the pages add up, and for that it needs the last ones too.
func (e *encoder) documents() ([]string, error) {
	var documents []string
	for _, each := range e.entries {
		var value any = each.object
		if each.page != nil && (e.paged || each.page.Kind == "") {
			list := *each.page
			if each.object != nil {
				list.Items = []map[string]any{each.object}
			}
			value = list
		} else if each.object == nil {
			continue
		}
		document, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("kverdict: a %v: %w", each.object["kind"], err)
		}
		documents = append(documents, string(document))
	}
	return documents, nil
}

func pageOf(list runtime.Object, implied schema.GroupVersionKind) *page {
	p := &page{APIVersion: implied.GroupVersion().String(), Kind: implied.Kind + "List"}
	if content, ok := list.(runtime.Unstructured); ok {
		own := unstructured.Unstructured{Object: content.UnstructuredContent()}
		if own.GetAPIVersion() != "" && own.GetKind() == "" {
			p.APIVersion, p.Kind = own.GetAPIVersion(), ""
		}
	}
	if metadata, err := meta.ListAccessor(list); err == nil {
		p.Metadata.ResourceVersion = metadata.GetResourceVersion()
		p.Metadata.RemainingItemCount = metadata.GetRemainingItemCount()
		if token := metadata.GetContinue(); token != noContinue {
			p.Metadata.Continue = token
		}
	}
	return p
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
	if scans, isReport := krrScans(object); isReport && implied.Kind == "" {
		for _, part := range krrParts(scans) {
			e.entries = append(e.entries, entry{object: part})
		}
		return nil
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
	e.entries = append(e.entries, entry{trimmed(content, kind), e.page})
	return nil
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
	defer func(outer *page) { e.page = outer }(e.page)
	e.page = pageOf(list, implied)
	remaining := e.page.Metadata.RemainingItemCount
	e.paged = e.paged || e.page.Metadata.Continue != "" || remaining != nil && *remaining > 0
	if len(items) == 0 {
		e.entries = append(e.entries, entry{page: e.page})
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
