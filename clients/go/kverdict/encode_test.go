package kverdict

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

func coreScheme(t *testing.T) *runtime.Scheme {
	scheme := runtime.NewScheme()
	check(t, corev1.AddToScheme(scheme))
	return scheme
}

func parse(t *testing.T, text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	check(t, json.Unmarshal([]byte(text), &object.Object))
	return object
}

func rawList(items ...runtime.RawExtension) *corev1.List {
	return &corev1.List{Items: items}
}

func TestEveryFormOfAnObjectIsSentTheSameAndLeftUnchanged(t *testing.T) {
	const want = `{"apiVersion":"v1","kind":"LimitRange","metadata":{"annotations":{"a":"b"},"name":"n"},"spec":{"limits":null}}`
	const kindless = `"metadata":{"name":"n","managedFields":[{}],"annotations":{"a":"b","` + lastApplied + `":"x"}},"spec":{"limits":null}}`
	const whole = `{"apiVersion":"v1","kind":"LimitRange",` + kindless
	typed := corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{
		Name: "n", Annotations: map[string]string{"a": "b", lastApplied: "x"},
		ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubectl"}},
	}}
	for name, object := range map[string]runtime.Object{
		"typed":             &typed,
		"typed list":        &corev1.LimitRangeList{Items: []corev1.LimitRange{typed}},
		"unstructured":      parse(t, whole),
		"unstructured list": &unstructured.UnstructuredList{Items: []unstructured.Unstructured{*parse(t, whole)}},
		"kindless item":     parse(t, `{"apiVersion":"v1","kind":"LimitRangeList","items":[{`+kindless+`]}`),
		"raw item":          rawList(runtime.RawExtension{Raw: []byte(whole)}),
		"nested list":       rawList(runtime.RawExtension{Object: rawList(runtime.RawExtension{Object: &typed})}),
	} {
		before := object.DeepCopyObject()
		got, err := encode(coreScheme(t), []runtime.Object{object, &corev1.NodeList{}})
		if err != nil || !slices.Equal(got, []string{want}) {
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
		"typed":         &corev1.Secret{},
		"typed list":    &corev1.SecretList{Items: make([]corev1.Secret, 1)},
		"unstructured":  parse(t, secret),
		"kindless item": parse(t, `{"apiVersion":"v1","kind":"SecretList","items":[{"data":{}}]}`),
		"nested list":   parse(t, `{"kind":"List","items":[{"kind":"List","items":[`+secret+`]}]}`),
		"raw item":      rawList(runtime.RawExtension{Raw: []byte(secret)}),
		"typed item":    rawList(runtime.RawExtension{Object: &corev1.Secret{}}),
	} {
		_, err := encode(coreScheme(t), []runtime.Object{&corev1.Node{}, object})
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
		{(*corev1.Node)(nil), "is nil"},
		{rawList(runtime.RawExtension{}), "items[0]: the object is nil"},
		{&corev1.Node{}, "*v1.Node has no kind; pass WithScheme"},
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
