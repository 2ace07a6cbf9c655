// Healthcheck is an example controller: it reconciles the MachineHealthChecks of one namespace, in
// Cluster API or OpenShift, and leaves every decision to kverdict. rbac.yaml has its rights.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"kverdict.dev/clients/go/act"
	"kverdict.dev/clients/go/kverdict"
)

var (
	address   = flag.String("kverdict", "127.0.0.1:50051", "the address of the kverdict server")
	namespace = flag.String("namespace", "default", "the namespace of the health checks")
	workload  = flag.String("workload-kubeconfig", "", "the cluster with the Nodes, if it is another")
	dryRun    = flag.Bool("dry-run", false, "log what would be done, and write nothing")
	tlsCA     = flag.String("tls-ca", "", "the authority of kverdict's certificate")
	tlsCert   = flag.String("tls-cert", "", "this controller's certificate, for mutual TLS")
	tlsKey    = flag.String("tls-key", "", "the key of that certificate")
)

func main() {
	flag.Parse()
	ctrl.SetLogger(klog.Background())
	ctx := ctrl.SetupSignalHandler()
	var connection []kverdict.Option
	if files := (kverdict.TLS{CAFile: *tlsCA, CertFile: *tlsCert, KeyFile: *tlsKey}); files != (kverdict.TLS{}) {
		connection = append(connection, kverdict.WithTLS(files))
	}
	decider := must(kverdict.New(*address, connection...))
	manager := must(ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{*namespace: {}}},
		Metrics: metrics.Options{BindAddress: "0"},
	}))
	options := act.Options{DryRun: *dryRun, Component: "kverdict-healthcheck", Cache: manager.GetCache()}
	nodeCache := manager.GetCache()
	if *workload != "" {
		other := must(cluster.New(must(clientcmd.BuildConfigFromFlags("", *workload))))
		check(manager.Add(other))
		nodeCache = other.GetCache()
		options.NodeConfig, options.NodeCache = other.GetConfig(), nodeCache
	}
	actor := must(act.New(decider, manager.GetConfig(), options))

	kinds, err := actor.Kinds(ctx, remediation)
	for ; err != nil && ctx.Err() == nil; kinds, err = actor.Kinds(ctx, remediation) {
		ctrl.Log.Error(err, "finding out what to watch")
		time.Sleep(time.Second)
	}
	// The default pause after failures grows to 16 minutes, too long to notice that kverdict is back.
	retry := workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 10*time.Second)
	builder := ctrl.NewControllerManagedBy(manager).Named("healthcheck").WithOptions(controller.Options{RateLimiter: retry})
	wake := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: *namespace}}}
	})
	for _, kind := range kinds {
		watched, from := &unstructured.Unstructured{}, manager.GetCache()
		watched.SetGroupVersionKind(kind)
		if kind.Kind == "Node" {
			from = nodeCache
		}
		builder.WatchesRawSource(source.Kind[client.Object](from, watched, wake, act.IgnoreHeartbeats()))
	}
	check(builder.Complete(reconciler{actor}))
	check(manager.Start(ctx))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
