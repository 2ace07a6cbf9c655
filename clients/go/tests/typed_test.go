package tests

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/randfill"

	"kverdict.dev/clients/go/internal/reduce"
	"kverdict.dev/clients/go/internal/testserver"
	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func serve(t *testing.T, flags ...string) *testserver.Server {
	server, err := testserver.Start(flags...)
	check(t, err)
	t.Cleanup(server.Kill)
	return server
}

func connect(t *testing.T) *kverdict.Client {
	scheme := runtime.NewScheme()
	check(t, errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme)))
	client, err := kverdict.New(serve(t).Address, kverdict.WithScheme(scheme))
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

// custom has the tags of Cluster API's v1beta2, and others that k8s.io/api lacks.
type custom struct {
	metav1.TypeMeta `json:",inline"`
	Ref             corev1.ObjectReference `json:"ref,omitempty,omitzero"`
	Since           metav1.Time            `json:"since,omitzero"`
	Until           *metav1.Time           `json:"until,omitzero"`
	Items           []string               `json:"list,omitzero"`
	Timeout         metav1.Duration        `json:"timeout,omitempty"`
	Bytes           []byte                 `json:"bytes,omitempty"`
	Count           *uint16                `json:"count"`
	Skipped         string                 `json:"-"`
	Untagged        bool
}

func TestATypedObjectIsReducedAsItsUnstructuredFormIs(t *testing.T) {
	input, err := connect(t).Input(t.Context())
	check(t, err)
	whole := reduce.OfObject(&pb.FieldSelection{Whole: true})
	filler := randfill.NewWithSeed(1).NilChance(0.3).NumElements(0, 2).Funcs(
		func(*metav1.TypeMeta, randfill.Continue) {},
		func(*metav1.FieldsV1, randfill.Continue) {},
		func(q *resource.Quantity, c randfill.Continue) { q.SetMilli(c.Int63n(1e6)) },
		func(e *corev1.EnvVar, c randfill.Continue) { e.Name, e.Value = "JAVA_OPTS", c.String(0)+" -Xmx1g" },
		func(moment *metav1.Time, c randfill.Continue) {
			if c.Bool() {
				moment.Time = time.Unix(c.Int63n(2e9), 5).In(time.FixedZone("", 3600))
			}
		},
	)
	for range 50 {
		for _, object := range []any{
			&corev1.Node{}, &corev1.Pod{}, &corev1.Event{}, &corev1.LimitRange{}, &appsv1.Deployment{},
			&appsv1.StatefulSet{}, &custom{},
		} {
			filler.Fill(object)
			text, err := json.Marshal(object)
			check(t, err)
			plain := &unstructured.Unstructured{}
			check(t, json.Unmarshal(text, &plain.Object))
			got, err := whole.Copy(object)
			check(t, err)
			want, err := whole.Copy(plain.Object)
			check(t, err)
			same(t, got, want)
			for _, form := range []any{object, plain.Object} {
				members, err := whole.AppendMembers(nil, form)
				check(t, err)
				var written map[string]any
				check(t, json.Unmarshal([]byte("{"+string(members[1:])+"}"), &written))
				same(t, written, want)
			}

			if typed, ok := object.(runtime.Object); ok {
				got, err := input.Reduce(typed)
				check(t, err)
				plain.SetGroupVersionKind(got.GroupVersionKind())
				want, err := input.Transform(plain)
				check(t, err)
				same(t, got.DeepCopy(), want)
				again, err := input.Transform(got) // An informer may transform an object twice.
				check(t, err)
				same(t, again, want)
			}
		}
	}
}

func TestATypedObjectKeepsItsPasswordToItself(t *testing.T) {
	input, err := connect(t).Input(t.Context())
	check(t, err)
	web := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "u", ResourceVersion: "7"}}
	web.Spec.Template.Spec.Containers = []corev1.Container{{
		Name: "app", Args: []string{"--password=hunter2", "-Xmx1g"},
		Env: []corev1.EnvVar{{Name: "DB_PASSWORD", Value: "hunter2"}},
	}}
	before := web.DeepCopy()
	for _, object := range []runtime.Object{web, &corev1.ConfigMap{ObjectMeta: web.ObjectMeta, Data: map[string]string{"a": "hunter2"}}} {
		reduced, err := input.Reduce(object)
		check(t, err)
		text, err := reduced.MarshalJSON()
		check(t, err)
		same(t, strings.Contains(string(text), "hunter2"), false)
		same(t, strings.Contains(string(text), "-Xmx1g"), object == web)
		same(t, []any{reduced.GetName(), string(reduced.GetUID()), reduced.GetResourceVersion()}, []any{"web", "u", "7"})
	}
	same(t, web, before)
	_, err = input.Reduce(&corev1.Secret{})
	same(t, errors.Is(err, kverdict.ErrSecret), true)
}
