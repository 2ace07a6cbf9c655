package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	pageSize       = 500
	requestTimeout = 30 * time.Second
)

type object = unstructured.Unstructured

// source says where a list comes from.
type source int

const (
	fromAPIServer source = iota
	fromCache
)

// A cluster's client is made here, so that it is sure to read past every cache.
type cluster struct {
	client.Client
	discovery rest.Interface
	cache     client.Reader
}

func connect(config *rest.Config, cache client.Reader) (*cluster, error) {
	config = rest.CopyConfig(config)
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	live, err := client.New(config, client.Options{})
	if err != nil {
		return nil, err
	}
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	return &cluster{live, discoverer.RESTClient(), cache}, nil
}

// list returns every object of a kind, or an error.
func (c *cluster) list(
	ctx context.Context, kind schema.GroupVersionKind, namespace string, from source,
) ([]object, error) {
	if from == fromCache && c.cache != nil {
		// An informer that may not watch its kind would be waited for for ever.
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		list := newList(kind)
		err := c.cache.List(ctx, list, client.InNamespace(namespace))
		return list.Items, err
	}
	items, err := c.pages(ctx, kind, namespace, pageSize)
	if apierrors.IsResourceExpired(err) {
		// Pages of two moments do not add up, and another paged list might expire as well.
		return c.pages(ctx, kind, namespace, 0)
	}
	return items, err
}

func (c *cluster) pages(
	ctx context.Context, kind schema.GroupVersionKind, namespace string, limit int64,
) (items []object, err error) {
	for token := ""; ; {
		page := newList(kind)
		if err := c.List(ctx, page, client.InNamespace(namespace), client.Limit(limit), client.Continue(token)); err != nil {
			return nil, err
		}
		items = append(items, page.Items...)
		if token = page.GetContinue(); token == "" {
			return items, nil
		}
	}
}

// get returns nil if there is no such object.
func (c *cluster) get(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) (*object, error) {
	found := newObject(kind, namespace, name)
	if err := c.Get(ctx, client.ObjectKeyFromObject(found), found); isGone(err, name) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return found, nil
}

// A catalog says what a cluster serves, for one listing. A RESTMapper cannot: to it, an aggregated
// API that is down looks like one that is not installed.
type catalog struct {
	cluster   *cluster
	groups    *metav1.APIGroupList
	resources map[schema.GroupVersion][]metav1.APIResource
}

func newCatalog(c *cluster) *catalog {
	return &catalog{cluster: c, resources: map[schema.GroupVersion][]metav1.APIResource{}}
}

// find returns the kind in the most preferred version that has it, or an empty one if none has.
func (c *catalog) find(ctx context.Context, kind schema.GroupKind) (schema.GroupVersionKind, error) {
	versions, err := c.versions(ctx, kind.Group)
	if err != nil {
		return schema.GroupVersionKind{}, err
	}
	isIt := func(r metav1.APIResource) bool { return r.Kind == kind.Kind && !strings.Contains(r.Name, "/") }
	for _, version := range versions {
		served := kind.WithVersion(version)
		resources, err := c.resourcesOf(ctx, served.GroupVersion())
		if err != nil {
			return schema.GroupVersionKind{}, err
		}
		if slices.ContainsFunc(resources, isIt) {
			return served, nil
		}
	}
	return schema.GroupVersionKind{}, nil
}

func (c *catalog) versions(ctx context.Context, group string) (versions []string, err error) {
	if group == "" {
		return []string{"v1"}, nil
	}
	if c.groups == nil {
		groups := &metav1.APIGroupList{}
		if err := c.cluster.discovery.Get().AbsPath("/apis").Do(ctx).Into(groups); err != nil {
			return nil, fmt.Errorf("discovering the APIs: %w", err)
		}
		c.groups = groups
	}
	for _, served := range c.groups.Groups {
		if served.Name == group {
			for _, version := range served.Versions {
				versions = append(versions, version.Version)
			}
		}
	}
	return versions, nil
}

func (c *catalog) resourcesOf(ctx context.Context, api schema.GroupVersion) ([]metav1.APIResource, error) {
	if resources, known := c.resources[api]; known {
		return resources, nil
	}
	root := "/apis"
	if api.Group == "" {
		root = "/api"
	}
	list := &metav1.APIResourceList{}
	if err := c.cluster.discovery.Get().AbsPath(root, api.String()).Do(ctx).Into(list); err != nil {
		return nil, fmt.Errorf("discovering %s: %w", api, err)
	}
	c.resources[api] = list.APIResources
	return list.APIResources, nil
}

func newObject(kind schema.GroupVersionKind, namespace, name string) *object {
	o := &object{}
	o.SetGroupVersionKind(kind)
	o.SetNamespace(namespace)
	o.SetName(name)
	return o
}

func newList(kind schema.GroupVersionKind) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}

// field returns nil if the path leads nowhere.
func field(fields map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	return value
}

func text(fields map[string]any, path ...string) string {
	value, _ := field(fields, path...).(string)
	return value
}
