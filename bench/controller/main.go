// Controller calls DecideObjects again and again with the objects in a file, as a controller does
// with those in its cache. It prints how many calls it made, and the CPU seconds that they took it.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

func main() {
	target := flag.String("server", "", "its address")
	file := flag.String("objects", "", "a JSON list")
	duration := flag.Duration("duration", time.Second, "of the calls")
	subjects := flag.Int("subjects", 0, "how many results each answer must have")
	typed := flag.Bool("typed", false, "hold the Nodes as typed objects")
	whole := flag.Bool("whole", false, "send whole objects, as the client of release 0.1 does")
	flag.Parse()

	objects, decide := read(*file, *typed), reducingClient
	if *whole {
		decide = wholeClient
	}
	call := decide(*target, objects)
	calls, before := 0, cpuSeconds()
	for end := time.Now().Add(*duration); time.Now().Before(end); calls++ {
		if results := call(); results != *subjects {
			log.Fatalf("%d results, want %d", results, *subjects)
		}
	}
	fmt.Println(calls, cpuSeconds()-before)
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

func cpuSeconds() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func read(file string, typed bool) (objects []runtime.Object) {
	list := &unstructured.UnstructuredList{}
	check(list.UnmarshalJSON(must(os.ReadFile(file))))
	for _, item := range list.Items {
		var object runtime.Object = &item
		if typed && item.GetKind() == "Node" {
			object = &corev1.Node{}
			check(runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, object))
		}
		objects = append(objects, object)
	}
	return objects
}

// Each client returns a call, which returns the number of results.

func reducingClient(target string, objects []runtime.Object) func() int {
	client := must(kverdict.New(target))
	return func() int {
		return len(must(client.DecideObjects(context.Background(), kverdict.Query{NodesComplete: true}, objects...)).Results)
	}
}

// wholeClient encodes as release 0.1 does. It has none of that client's checks or retries.
func wholeClient(target string, objects []runtime.Object) func() int {
	stub := pb.NewDecisionServiceClient(must(grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()))))
	return func() (results int) {
		request := &pb.DecideObjectsRequest{NodesComplete: true}
		for _, object := range objects {
			content := maps.Clone(must(runtime.DefaultUnstructuredConverter.ToUnstructured(object)))
			metadata := maps.Clone(content["metadata"].(map[string]any))
			delete(metadata, "managedFields")
			content["metadata"] = metadata
			request.Documents = append(request.Documents, string(must(json.Marshal(content))))
		}
		stream := must(stub.DecideObjects(context.Background()))
		check(stream.Send(request))
		check(stream.CloseSend())
		for {
			response, err := stream.Recv()
			if err == io.EOF {
				return results
			}
			results += len(must(response, err).Results)
		}
	}
}
