package kverdict

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// encode returns what a server of release 0.1 is sent, which is nearly all.
func encode(scheme runtime.ObjectTyper, objects []runtime.Object) ([]string, error) {
	dump, err := newDump(scheme, objects)
	if err != nil {
		return nil, err
	}
	return dump.documents(newInput(scheme, nil))
}

func parse(t *testing.T, text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	check(t, json.Unmarshal([]byte(text), &object.Object))
	return object
}

func rawList(items ...runtime.RawExtension) *metav1.List {
	return &metav1.List{Items: items}
}

func TestEveryFormOfAnObjectIsSentTheSameAndLeftUnchanged(t *testing.T) {
	const want = `{"apiVersion":"v1","kind":"LimitRange","metadata":{"annotations":{"a":"b"},"name":"n"},"spec":{"limits":null}}`
	const kindless = `"metadata":{"name":"n","managedFields":[{}],"annotations":{"a":"b","` + lastApplied + `":"x"}},"spec":{"limits":null}}`
	const whole = `{"apiVersion":"v1","kind":"LimitRange",` + kindless
	one := typed[limitRangeSpec]{ObjectMeta: metav1.ObjectMeta{
		Name: "n", Annotations: map[string]string{"a": "b", lastApplied: "x"},
		ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubectl"}},
	}}
	for name, object := range map[string]runtime.Object{
		"typed":             &one,
		"typed list":        &typedList[limitRangeSpec]{Items: []typed[limitRangeSpec]{one}},
		"unstructured":      parse(t, whole),
		"unstructured list": &unstructured.UnstructuredList{Items: []unstructured.Unstructured{*parse(t, whole)}},
		"kindless item":     parse(t, `{"apiVersion":"v1","kind":"LimitRangeList","items":[{`+kindless+`]}`),
		"raw item":          rawList(runtime.RawExtension{Raw: []byte(whole)}),
		"nested list":       rawList(runtime.RawExtension{Object: rawList(runtime.RawExtension{Object: &one})}),
	} {
		before := object.DeepCopyObject()
		got, err := encode(coreScheme(t), []runtime.Object{object, &typedList[nodeSpec]{}})
		// Kubernetes before 1.34 writes a time that is not set.
		if err != nil || strings.Replace(strings.Join(got, ""), `"creationTimestamp":null,`, "", 1) != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		if !reflect.DeepEqual(object, before) {
			t.Errorf("%s: the caller's object became %v", name, object)
		}
	}
}

func TestSecretsAreRefused(t *testing.T) {
	const secret = `{"apiVersion":"v1","kind":"Secret"}`
	for name, object := range map[string]runtime.Object{
		"typed":         &typed[secretSpec]{},
		"typed list":    &typedList[secretSpec]{Items: make([]typed[secretSpec], 1)},
		"unstructured":  parse(t, secret),
		"kindless item": parse(t, `{"apiVersion":"v1","kind":"SecretList","items":[{"data":{}}]}`),
		"nested list":   parse(t, `{"kind":"List","items":[{"kind":"List","items":[`+secret+`]}]}`),
		"raw item":      rawList(runtime.RawExtension{Raw: []byte(secret)}),
		"typed item":    rawList(runtime.RawExtension{Object: &typed[secretSpec]{}}),
	} {
		_, err := encode(coreScheme(t), []runtime.Object{&typed[nodeSpec]{}, object})
		if !errors.Is(err, ErrSecret) || !strings.Contains(err.Error(), "objects[1]") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestObjectsThatWouldBeMisreadAreRefused(t *testing.T) {
	machine := metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "cluster.x-k8s.io/v1beta2", Kind: "Machine"}}
	oddList := parse(t, `{"apiVersion":"v1","kind":"List"}`)
	oddList.Object["items"] = []map[string]any{{"apiVersion": "v1", "kind": "Secret"}}
	for _, row := range []struct {
		object runtime.Object
		want   string
	}{
		{nil, "is nil"},
		{(*typed[nodeSpec])(nil), "is nil"},
		{rawList(runtime.RawExtension{}), "items[0]: the object is nil"},
		{&typed[nodeSpec]{}, "has no kind; pass WithScheme"},
		{parse(t, `{"kind":"Node"}`), "lacks apiVersion or kind"},
		{rawList(runtime.RawExtension{Raw: []byte("kind: Node")}), "not a JSON object"},
		{&machine, "pass the whole object"},
		{&metav1.PartialObjectMetadataList{Items: []metav1.PartialObjectMetadata{machine}}, "pass the whole object"},
		{oddList, "cannot be checked for Secrets"},
	} {
		_, err := encode(runtime.NewScheme(), []runtime.Object{row.object})
		if err == nil || !strings.Contains(err.Error(), row.want) {
			t.Errorf("%T: got %v, want %q", row.object, err, row.want)
		}
	}
}
