// Package kube reads from Kubernetes API servers, and keeps caches of what it has read. It sends
// nothing but GET requests.
package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
)

const (
	answerTimeout = 15 * time.Second // For a small answer, and for a watch to begin.
	pageTimeout   = time.Minute
	pageSize      = 500
)

// ErrNotServed means that a cluster has no such kind.
var ErrNotServed = errors.New("the cluster does not serve this kind")

// A Client reads from one API server. It decodes a list item by item, so that only one whole object
// is in memory at a time, which client-go's dynamic client cannot do.
type Client struct {
	rest *rest.RESTClient
}

// A Resource is where a cluster serves a kind.
type Resource struct {
	schema.GroupVersionKind
	Plural    string
	Watchable bool
}

// A Selection narrows a list. The zero value selects everything.
type Selection struct {
	Namespace, Labels, Fields string
}

// NewClient makes no request yet.
func NewClient(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	config = rest.CopyConfig(config)
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent = "kverdict-exporter"
	config.QPS, config.Burst = 50, 200
	config.WarningHandler = rest.NoWarnings{}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	// A redirect would take the credentials to a host that no kubeconfig names.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client, err := rest.UnversionedRESTClientForConfigAndClient(
		config, &http.Client{Transport: transport, CheckRedirect: stay})
	return &Client{client}, err
}

// Close drops the connections that are not in use.
func (c *Client) Close() {
	utilnet.CloseIdleConnectionsFor(c.rest.Client.Transport)
}

// Ping returns nil if the server answers, and accepts the credentials.
func (c *Client) Ping(ctx context.Context) error {
	return c.get(ctx, "/api", &metav1.APIVersions{})
}

// SecretValue returns one entry of a Secret, which is empty if there is no such key.
func (c *Client) SecretValue(ctx context.Context, namespace, name, key string) ([]byte, error) {
	var secret struct{ Data map[string][]byte }
	err := c.get(ctx, path.Join("/api/v1/namespaces", namespace, "secrets", name), &secret)
	return secret.Data[key], err
}

// Resolve finds a kind in the most preferred version that has it, or returns [ErrNotServed].
func (c *Client) Resolve(ctx context.Context, kind schema.GroupKind) (Resource, error) {
	versions, err := c.versionsOf(ctx, kind.Group)
	if err != nil {
		return Resource{}, err
	}
	for _, version := range versions {
		var served metav1.APIResourceList
		full := kind.WithVersion(version)
		if err := c.get(ctx, prefixOf(full), &served); err != nil {
			return Resource{}, err
		}
		for _, each := range served.APIResources {
			if each.Kind == kind.Kind && !strings.Contains(each.Name, "/") {
				return Resource{full, each.Name, slices.Contains(each.Verbs, "watch")}, nil
			}
		}
	}
	return Resource{}, ErrNotServed
}

func (c *Client) versionsOf(ctx context.Context, group string) ([]string, error) {
	if group == "" {
		return []string{"v1"}, nil
	}
	var served metav1.APIGroup
	if err := c.get(ctx, "/apis/"+group, &served); apierrors.IsNotFound(err) {
		return nil, ErrNotServed
	} else if err != nil {
		return nil, err
	}
	versions := []string{served.PreferredVersion.Version}
	for _, each := range served.Versions {
		if each.Version != versions[0] {
			versions = append(versions, each.Version)
		}
	}
	return versions, nil
}

// List visits every object of every page, and returns the list's resourceVersion.
func (c *Client) List(
	ctx context.Context, resource Resource, selection Selection, visit func(*unstructured.Unstructured) error,
) (string, error) {
	var page metav1.ListMeta
	for {
		request := c.collection(resource, selection).Param("limit", fmt.Sprint(pageSize))
		if page.Continue != "" {
			request.Param("continue", page.Continue)
		}
		var err error
		page, err = readPage(ctx, request, func(item *unstructured.Unstructured) error {
			item.SetGroupVersionKind(resource.GroupVersionKind) // Items of built-in kinds have none.
			return visit(item)
		})
		if err != nil || page.Continue == "" {
			return page.ResourceVersion, err
		}
	}
}

func readPage(
	ctx context.Context, request *rest.Request, visit func(*unstructured.Unstructured) error,
) (page metav1.ListMeta, err error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	body, err := request.Stream(ctx)
	if err != nil {
		return page, err
	}
	defer body.Close()
	decoder := newDecoder(body)
	if _, err := decoder.Token(); err != nil {
		return page, err
	}
	isList := false
	for err == nil && decoder.More() {
		var key json.Token
		switch key, err = decoder.Token(); key {
		case "items":
			isList, err = true, readItems(decoder, visit)
		case "metadata":
			err = decoder.Decode(&page)
		default:
			err = errors.Join(err, decoder.Decode(new(json.RawMessage)))
		}
	}
	if err == nil {
		_, err = decoder.Token() // Fails if the page was cut off.
	}
	if err == nil && !isList {
		err = errors.New("the answer is not a list")
	}
	return page, err
}

func readItems(decoder *json.Decoder, visit func(*unstructured.Unstructured) error) error {
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return err
	} else if opening != json.Delim('[') {
		return errors.New("the list's items are no array")
	}
	for decoder.More() {
		var item unstructured.Unstructured
		if err := decoder.Decode(&item.Object); err != nil {
			return err
		}
		if err := visit(&item); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

func newDecoder(body io.Reader) *json.Decoder {
	decoder := json.NewDecoder(body)
	decoder.UseNumber()
	return decoder
}

func (c *Client) get(ctx context.Context, path string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	body, err := c.rest.Get().AbsPath(path).Stream(ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(into)
}

func (c *Client) collection(resource Resource, selection Selection) *rest.Request {
	request := c.rest.Get().AbsPath(prefixOf(resource.GroupVersionKind)).
		NamespaceIfScoped(selection.Namespace, selection.Namespace != "").Resource(resource.Plural)
	if selection.Labels != "" {
		request.Param("labelSelector", selection.Labels)
	}
	if selection.Fields != "" {
		request.Param("fieldSelector", selection.Fields)
	}
	return request
}

func prefixOf(kind schema.GroupVersionKind) string {
	if kind.Group == "" {
		return path.Join("/api", kind.Version)
	}
	return path.Join("/apis", kind.Group, kind.Version)
}
