package fleet

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"kverdict.dev/exporter/internal/kube"
)

// A connection watches a workload cluster's Nodes with the kubeconfig that Cluster API keeps for it.
// It polls that Secret, since the right to watch Secrets would be the right to list them all.
type connection struct {
	caches  *caches
	cluster kube.Place
	nodes   *source

	kubeconfig []byte
	hangUp     func() // Nil while no informer runs.
	logged     string
}

func (c *connection) run(ctx context.Context) {
	defer c.disconnect()
	fleet := c.caches.fleet
	log := fleet.Log.With("object_namespace", c.cluster.Namespace, "cluster_name", c.cluster.Cluster)
	for {
		pause := fleet.Refresh
		if err := c.follow(ctx, log); err == nil {
			c.logged = ""
		} else if ctx.Err() == nil {
			pause = fleet.retryInterval()
			c.nodes.SetState(kube.Broken, err)
			if err.Error() != c.logged {
				c.logged = err.Error()
				log.Warn("cannot connect to a workload cluster", "error", err)
				fleet.touch(scope{Place: c.cluster})
			}
		}
		if !kube.Sleep(ctx, wait.Jitter(pause, 0.1)) {
			return
		}
	}
}

// follow connects anew if the Secret has changed. It fails if there is no connection afterwards.
func (c *connection) follow(ctx context.Context, log *slog.Logger) error {
	name := c.cluster.Cluster + "-kubeconfig"
	kubeconfig, err := c.caches.fleet.Cluster.SecretValue(ctx, c.cluster.Namespace, name, "value")
	withdrawn := apierrors.IsNotFound(err) || apierrors.IsForbidden(err)
	if c.hangUp != nil && (err != nil && !withdrawn || err == nil && bytes.Equal(kubeconfig, c.kubeconfig)) {
		return nil
	}
	c.disconnect()
	if err != nil {
		return fmt.Errorf("the Secret %s: %w", name, err)
	}
	client, err := kube.NewUntrustedClient(kubeconfig)
	if err != nil {
		return fmt.Errorf("the Secret %s: %w", name, err)
	}
	c.setClient(client)
	informer := c.caches.informer(client, nodeKind, c.nodes.Store)
	informer.Log = log
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		informer.Run(ctx)
	}()
	c.kubeconfig, c.hangUp = kubeconfig, func() { cancel(); <-ended; client.Close() }
	return nil
}

func (c *connection) disconnect() {
	if c.hangUp != nil {
		c.hangUp()
		c.hangUp = nil
		c.setClient(nil)
	}
}

func (c *connection) setClient(client *kube.Client) {
	c.nodes.mu.Lock()
	defer c.nodes.mu.Unlock()
	c.nodes.client = client
}
