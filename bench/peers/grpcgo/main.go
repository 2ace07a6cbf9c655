// A peer for the benchmarks: ComputeMcmReplicas as a team would serve it with grpc-go and the usual
// Prometheus interceptor. It validates nothing and explains nothing.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/reflection"

	pb "kverdict.dev/clients/go/kverdictv1"
)

type service struct {
	pb.UnimplementedDecisionServiceServer
}

func (service) ComputeMcmReplicas(
	_ context.Context, shoot *pb.ComputeMcmReplicasRequest,
) (*pb.ComputeMcmReplicasResponse, error) {
	operation, evidence := operationOf(shoot), evidenceOf(shoot)
	replicas, rule := decide(shoot, operation, evidence)
	return &pb.ComputeMcmReplicasResponse{
		Replicas:        &replicas,
		DecidedBy:       rule,
		Operation:       operation,
		MachineEvidence: evidence,
		EvaluateTime:    shoot.Now,
	}, nil
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	metrics := grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram())
	prometheus.MustRegister(metrics)
	server := grpc.NewServer(grpc.UnaryInterceptor(metrics.UnaryServerInterceptor()))
	pb.RegisterDecisionServiceServer(server, service{})
	reflection.Register(server)
	metrics.InitializeMetrics(server)

	calls, scrapes := listen(), listen()
	fmt.Fprintf(os.Stderr, "{\"listen\":%q,\"metrics_listen\":%q}\n", calls.Addr(), scrapes.Addr())
	go func() { log.Fatal(http.Serve(scrapes, promhttp.Handler())) }()
	log.Fatal(server.Serve(calls))
}
