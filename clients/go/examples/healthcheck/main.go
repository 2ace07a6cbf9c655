// Healthcheck is an example controller: it reconciles the Cluster API MachineHealthChecks of one
// workload cluster, and leaves every decision to kverdict.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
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

	"kverdict.dev/clients/go/kverdict"
)

var (
	address   = flag.String("kverdict", "127.0.0.1:50051", "the address of the kverdict server")
	namespace = flag.String("namespace", "default", "the namespace of the health checks")
	workload  = flag.String("workload-kubeconfig", "", "the cluster with the Nodes, if it is another")
	tlsFiles  kverdict.TLS
)

func main() {
	flag.StringVar(&tlsFiles.CAFile, "tls-ca", "", "the authority of kverdict's certificate")
	flag.StringVar(&tlsFiles.CertFile, "tls-cert", "", "this controller's certificate, for mutual TLS")
	flag.StringVar(&tlsFiles.KeyFile, "tls-key", "", "the key of that certificate")
	flag.Parse()
	ctrl.SetLogger(klog.Background())
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{*namespace: {}}},
		Metrics: metrics.Options{BindAddress: "0"},
	})
	if err != nil {
		return err
	}
	nodes, err := workloadCluster(manager)
	if err != nil {
		return err
	}
	options := []kverdict.Option{kverdict.WithScheme(manager.GetScheme())}
	if tlsFiles != (kverdict.TLS{}) {
		options = append(options, kverdict.WithTLS(tlsFiles))
	}
	decider, err := kverdict.New(*address, options...)
	if err != nil {
		return err
	}
	defer decider.Close()

	r := &reconciler{
		Client: manager.GetClient(), nodes: nodes.GetAPIReader(), kverdict: decider,
		events: manager.GetEventRecorder("kverdict-healthcheck"),
	}
	everyCheck := handler.EnqueueRequestsFromMapFunc(everyCheckIn(manager.GetCache()))
	// The default pause after failures grows to 16 minutes, too long to notice that kverdict is back.
	retry := workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 10*time.Second)
	err = ctrl.NewControllerManagedBy(manager).
		For(newObject(checkKind)).
		Watches(newObject(clusterKind), everyCheck).
		Watches(newObject(machineKind), everyCheck).
		WatchesRawSource(source.Kind[client.Object](nodes.GetCache(), &corev1.Node{}, everyCheck)).
		WithOptions(controller.Options{RateLimiter: retry}).
		Complete(r)
	if err != nil {
		return err
	}
	return manager.Start(ctx)
}

func workloadCluster(manager ctrl.Manager) (cluster.Cluster, error) {
	if *workload == "" {
		return manager, nil
	}
	config, err := clientcmd.BuildConfigFromFlags("", *workload)
	if err != nil {
		return nil, err
	}
	other, err := cluster.New(config)
	if err != nil {
		return nil, err
	}
	return other, manager.Add(other)
}

// everyCheckIn answers any change with all health checks: which of them select what is kverdict's
// business.
func everyCheckIn(cache client.Reader) handler.MapFunc {
	return func(ctx context.Context, _ client.Object) (requests []ctrl.Request) {
		checks := newList(checkKind)
		if err := cache.List(ctx, checks); err != nil {
			ctrl.Log.Error(err, "listing the health checks")
		}
		for _, check := range checks.Items {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&check)})
		}
		return requests
	}
}
