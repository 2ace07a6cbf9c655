package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// A Reducer turns a whole object into what is cached of it.
type Reducer func(*unstructured.Unstructured) (*Object, error)

// An Informer keeps a store current, with client-go's reflector. Unlike a shared informer it knows
// whether its watch is running, and it waits for a kind that is not served yet.
type Informer struct {
	Client    *Client
	Kind      schema.GroupKind
	Selection Selection
	Reduce    Reducer
	Store     *Store
	// Retry is the longest pause after a failure, and the pause between looks for an absent kind.
	Retry time.Duration
	// Poll is the pause between lists of a kind that cannot be watched.
	Poll time.Duration
	// Renew is the longest that a watch is asked to last, and at least a second. A silent connection
	// looks like a kind that does not change, until the server fails to end the watch then.
	Renew time.Duration
	Log   *slog.Logger
}

var errSilent = errors.New("the watch has fallen silent")

// Run returns when the context ends.
func (i *Informer) Run(ctx context.Context) {
	shortest := min(time.Second, i.Retry)
	for backoff := shortest; ; backoff = min(2*backoff, i.Retry) {
		began := time.Now()
		pause, err := i.follow(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil && i.Store.SetState(Broken, err) {
			i.Log.Warn("cannot read a kind", "kind", i.Kind.String(), "error", err)
		}
		if time.Since(began) > time.Minute {
			backoff = shortest
		}
		if !Sleep(ctx, max(pause, wait.Jitter(backoff, 0.2))) {
			return
		}
	}
}

// Sleep returns false as soon as the context ends.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// follow lists and watches for as long as that works, and returns the least pause to make then.
func (i *Informer) follow(ctx context.Context) (time.Duration, error) {
	resource, err := i.Client.Resolve(ctx, i.Kind)
	if errors.Is(err, ErrNotServed) {
		i.Store.replace(nil)
		i.Store.SetState(NotServed, nil)
		return i.Retry, nil
	} else if err != nil {
		return 0, err
	}
	if !resource.Watchable {
		objects, _, err := i.Client.Collect(ctx, resource, i.Selection, i.Reduce)
		if err != nil {
			return 0, err
		}
		i.Store.replace(objects)
		i.becomeCurrent()
		return i.Poll, nil
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
			return i.list(ctx, resource)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return i.watch(ctx, resource, options, func() { abort(errSilent) })
		},
	}
	options := cache.ReflectorOptions{Name: i.Kind.String(), TypeDescription: i.Kind.String()}
	err = cache.NewReflectorWithOptions(source, nil, sink{i.Store}, options).ListAndWatchWithContext(ctx)
	return 0, cmp.Or(context.Cause(ctx), err)
}

func (i *Informer) becomeCurrent() {
	before, _ := i.Store.State()
	if i.Store.SetState(Current, nil) && before == Broken {
		i.Log.Info("reading a kind again", "kind", i.Kind.String())
	}
}

// Collect lists objects, and reduces each as it arrives. It also returns the list's resourceVersion.
func (c *Client) Collect(
	ctx context.Context, resource Resource, selection Selection, reduce Reducer,
) (objects []*Object, version string, err error) {
	version, err = c.List(ctx, resource, selection, func(whole *unstructured.Unstructured) error {
		object, err := reduce(whole)
		objects = append(objects, object)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	return objects, version, nil
}

func (i *Informer) list(ctx context.Context, resource Resource) (runtime.Object, error) {
	objects, version, err := i.Client.Collect(ctx, resource, i.Selection, i.Reduce)
	if err != nil {
		return nil, err
	}
	list := &metainternalversion.List{ListMeta: metav1.ListMeta{ResourceVersion: version}}
	for _, object := range objects {
		list.Items = append(list.Items, &item{object: object})
	}
	return list, nil
}

// watch does not use the REST client's own, which answers a timeout with an empty watch and no error.
func (i *Informer) watch(
	ctx context.Context, resource Resource, options metav1.ListOptions, onSilence func(),
) (watch.Interface, error) {
	seconds := min(*options.TimeoutSeconds, int64(i.Renew/time.Second))
	lifetime := time.Duration(seconds) * time.Second
	overdue := time.AfterFunc(lifetime+min(2*lifetime, answerTimeout), onSilence)
	ctx, cancel := context.WithCancel(ctx)
	impatience := time.AfterFunc(answerTimeout, cancel)
	body, err := i.Client.collection(resource, i.Selection).
		Param("watch", "true").Param("allowWatchBookmarks", "true").
		Param("resourceVersion", options.ResourceVersion).
		Param("timeoutSeconds", fmt.Sprint(seconds)).Stream(ctx)
	impatience.Stop()
	if err != nil {
		overdue.Stop()
		cancel()
		// Not wrapped: the reflector would retry a refused connection without telling anyone.
		return nil, fmt.Errorf("cannot watch: %v", err)
	}
	i.becomeCurrent()
	stream := &events{newDecoder(body), i.Reduce, func() { overdue.Stop(); cancel(); body.Close() }}
	return watch.NewStreamWatcher(stream, stream), nil
}

// An item carries an Object through the reflector, which reads only its resourceVersion.
type item struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	object *Object
}

func (i *item) DeepCopyObject() runtime.Object {
	return &item{i.TypeMeta, *i.ObjectMeta.DeepCopy(), i.object}
}

// events decodes the body of a watch.
type events struct {
	decoder *json.Decoder
	reduce  Reducer
	stop    func()
}

func (e *events) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType
		Object map[string]any
	}
	if err := e.decoder.Decode(&event); err != nil {
		return "", nil, err
	}
	if event.Type == watch.Error {
		// Whatever it says, the reflector returns, and everything is listed again.
		return "", nil, fmt.Errorf("the watch has ended: %v", event.Object["message"])
	}
	whole := &unstructured.Unstructured{Object: event.Object}
	carried := &item{ObjectMeta: metav1.ObjectMeta{ResourceVersion: whole.GetResourceVersion()}}
	var err error
	if event.Type != watch.Bookmark {
		carried.object, err = e.reduce(whole)
	}
	return event.Type, carried, err
}

func (e *events) Close() { e.stop() }

func (e *events) AsObject(err error) runtime.Object {
	return &metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
}

// A sink lets the reflector write to a store.
type sink struct{ store *Store }

func (s sink) Add(added any) error { return s.Update(added) }

func (s sink) Update(updated any) error {
	s.store.edit(func(touched places) { s.store.put(updated.(*item).object, touched) })
	return nil
}

func (s sink) Delete(deleted any) error {
	s.store.edit(func(touched places) { s.store.remove(deleted.(*item).object.NamespacedName, touched) })
	return nil
}

func (s sink) Replace(items []any, _ string) error {
	objects := make([]*Object, len(items))
	for index, each := range items {
		objects[index] = each.(*item).object
	}
	s.store.replace(objects)
	return nil
}

func (sink) Resync() error { return nil }
