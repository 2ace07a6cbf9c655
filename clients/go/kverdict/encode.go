package kverdict

import (
	"cmp"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"kverdict.dev/clients/go/internal/reduce"
)

// ErrSecret is in the error of [Client.DecideObjects] when it is given a Secret.
var ErrSecret = errors.New("no decision reads a Secret, so none is sent")

// controller-runtime's cache puts this token on every list, whole or not.
const noContinue = "continue-not-supported"

// A dump is the objects of one call, with lists taken apart.
type dump struct {
	scheme  runtime.ObjectTyper
	entries []entry
	page    *page // Of the list that is being taken apart.
	paged   bool  // Some list is one of several pages.
	repeats bool  // Some raw text gives a key twice.
}

// An entry is an object, a part of KRR's report, or with neither the end of a list.
type entry struct {
	object  runtime.Object
	kind    schema.GroupVersionKind
	report  map[string]any
	page    *page
	repeats repeats
}

// A page is what shows whether a list is whole. One that was cut off has lost only its kind.
type page struct {
	APIVersion string               `json:"apiVersion"`
	Kind       string               `json:"kind,omitempty"`
	Metadata   metav1.ListMeta      `json:"metadata"`
	Items      []stdjson.RawMessage `json:"items"`
}

// newDump refuses what must not be sent, and so comes before any call.
func newDump(scheme runtime.ObjectTyper, objects []runtime.Object) (*dump, error) {
	e := &dump{scheme: scheme}
	for i, object := range objects {
		if err := e.add(object, schema.GroupVersionKind{}); err != nil {
			return nil, fmt.Errorf("kverdict: objects[%d]: %w", i, err)
		}
	}
	return e, nil
}

// documents returns one JSON text for each object that is read. It leaves an item inside its list if
// the server has to see that. Only the server can tell whether the pages add up, and for that it
// needs the last ones too.
func (e *dump) documents(in *Input) ([]string, error) {
	documents := make([]string, 0, len(e.entries))
	sent, buffer := map[*page]bool{}, make([]byte, 0, 8<<10)
	for _, each := range e.entries {
		document, err := each.encode(in, buffer)
		if err != nil {
			return nil, fmt.Errorf("kverdict: a %s: %w", cmp.Or(each.kind.Kind, "report"), err)
		}
		endsUnsentList := each.object == nil && !sent[each.page]
		if each.page != nil && (e.paged || each.page.Kind == "") && (document != nil || endsUnsentList) {
			list := *each.page
			if document != nil {
				list.Items = append(list.Items, document)
			}
			if document, err = json.Marshal(list); err != nil {
				return nil, fmt.Errorf("kverdict: a %s: %w", list.Kind, err)
			}
			sent[each.page] = true
		}
		if document != nil {
			documents = append(documents, string(document))
		}
	}
	return documents, nil
}

// encode appends to text. It returns nil if there is nothing to send.
func (each entry) encode(in *Input, text []byte) (_ []byte, err error) {
	if each.report != nil {
		return json.Marshal(each.report)
	}
	var source any
	selection := in.selectionOf(each.kind.GroupKind())
	switch {
	case each.object != nil && selection != nil && len(in.descriptions) > 0:
		source = contentOf(each.object)
	case each.object != nil && selection != nil:
		if source, err = in.copy(each.object, each.kind, selection); err != nil {
			return nil, err
		}
	case each.repeats.any() || each.object != nil && in.isMisspelt(each.kind):
		source, selection = map[string]any{"metadata": map[string]any{}}, identity
	default:
		return nil, nil
	}
	apiVersion, kind := each.kind.ToAPIVersionAndKind()
	text = reduce.AppendString(append(text, `{"apiVersion":`...), apiVersion)
	text = reduce.AppendString(append(text, `,"kind":`...), kind)
	if text, err = selection.AppendMembers(each.repeats.appendTo(text), source); err != nil {
		return nil, err
	}
	return append(text, '}'), nil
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

// add takes an object. If it is an item, implied is the kind that its list gives it.
func (e *dump) add(object runtime.Object, implied schema.GroupVersionKind) error {
	if isNil(object) {
		return errNil
	}
	if raw, ok := object.(*runtime.Unknown); ok {
		content, repeats, err := parseRaw(raw.Raw)
		if err != nil {
			return fmt.Errorf("not a JSON object: %w", err)
		}
		object, e.repeats = &unstructured.Unstructured{Object: content}, e.repeats || repeats
	}
	var content map[string]any
	if plain, ok := object.(*unstructured.Unstructured); ok {
		content = plain.Object
	}
	scans, isReport := krrScans(object)
	isReport = isReport && implied.Kind == ""
	if isReport || meta.IsListType(object) || isNullList(content) {
		if keys := repeatedIn(content); keys != nil {
			// Which object was lost is unknown, so any of a kind that is not read can show it.
			e.entries = append(e.entries, entry{kind: schema.GroupVersionKind{Version: "v1", Kind: "Status"}, repeats: repeats{top: keys}})
		}
		if !isReport {
			return e.addItems(object, isNullList(content))
		}
		for _, part := range krrParts(scans) {
			e.entries = append(e.entries, entry{report: part})
		}
		return nil
	}
	kind, err := kindOf(e.scheme, object, implied)
	if err := cmp.Or(checkSendable(object, kind), err); err != nil {
		return err
	}
	if items := content["items"]; items != nil && strings.HasSuffix(kind.Kind, "List") {
		return fmt.Errorf("items: a %T cannot be checked for Secrets; use []any", items)
	}
	added := entry{object: object, kind: kind, page: e.page}
	if e.repeats {
		added.repeats = repeats{repeatedIn(content), repeatedWithin(content)}
	}
	e.entries = append(e.entries, added)
	return nil
}

// isNullList reports whether content is a list with "items": null, which may still be a page.
func isNullList(content map[string]any) bool {
	items, found := content["items"]
	kind, _ := content["kind"].(string)
	return found && items == nil && (kind == "" || strings.HasSuffix(kind, "List"))
}

func (e *dump) addItems(list runtime.Object, isNull bool) error {
	var implied schema.GroupVersionKind
	if kind, err := kindOf(e.scheme, list, implied); err == nil { // Else each item must have its own.
		implied = kind.GroupVersion().WithKind(strings.TrimSuffix(kind.Kind, "List"))
	}
	items, err := itemsOf(list)
	if err != nil && !isNull {
		return err
	}
	defer func(outer *page) { e.page = outer }(e.page)
	e.page = pageOf(list, implied)
	remaining := e.page.Metadata.RemainingItemCount
	e.paged = e.paged || e.page.Metadata.Continue != "" || remaining != nil && *remaining > 0
	for i, item := range items {
		if err := e.add(item, implied); err != nil {
			return fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	e.entries = append(e.entries, entry{page: e.page})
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
