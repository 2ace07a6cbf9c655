// Decide lets the end-to-end tests call the Go client. For each line that it reads, it writes one
// with the answer or the error. It keeps one client for each target.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/apimachinery/pkg/runtime"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

type call struct {
	Target  string
	Request json.RawMessage // A DecideObjectsRequest.
}

func main() {
	clients := map[string]*kverdict.Client{}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var next call
		err := in.Decode(&next)
		if err == io.EOF {
			return
		}
		check(err)
		if clients[next.Target] == nil {
			clients[next.Target], err = kverdict.New(next.Target)
			check(err)
		}
		request := &pb.DecideObjectsRequest{}
		check(protojson.Unmarshal(next.Request, request))
		if answer, err := decide(clients[next.Target], request); err != nil {
			check(out.Encode(map[string]string{"refused": err.Error()}))
		} else {
			check(out.Encode(json.RawMessage(protojson.Format(answer))))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func decide(client *kverdict.Client, request *pb.DecideObjectsRequest) (*pb.DecideObjectsResponse, error) {
	var objects []runtime.Object
	for _, document := range request.Documents {
		objects = append(objects, &runtime.Unknown{Raw: []byte(document)})
	}
	answer, err := client.DecideObjects(context.Background(), kverdict.Query{
		Now: request.Now.AsTime(), NodesComplete: request.NodesComplete, AllSubjects: request.AllSubjects,
		Decisions: request.Decisions, Namespaces: request.Namespaces, Names: request.Names,
		StuckAfter: request.StuckAfter.AsDuration(), DeletionStuckAfter: request.DeletionStuckAfter.AsDuration(),
	}, objects...)
	if err != nil {
		return nil, err
	}
	response := &pb.DecideObjectsResponse{
		Warnings: answer.Warnings, EvaluateTime: timestamppb.New(answer.EvaluateTime),
		NamespaceTotals: answer.NamespaceTotals, Totals: answer.Totals,
	}
	for _, result := range answer.Results {
		response.Results = append(response.Results, messageOf(result))
	}
	return response, nil
}

func messageOf(result kverdict.Result) *pb.DecisionResult {
	m := &pb.DecisionResult{Subject: result.Subject(), Decision: result.Decision(), Versions: result.Versions()}
	if a, err := result.Remediation(); err == nil {
		m.Result = &pb.DecisionResult_Remediation{Remediation: a}
	} else if a, err := result.McmReplicas(); err == nil {
		m.Result = &pb.DecisionResult_McmReplicas{McmReplicas: a}
	} else if a, err := result.MachinePhase(); err == nil {
		m.Result = &pb.DecisionResult_MachinePhase{MachinePhase: a}
	} else if a, err := result.Restrictions(); err == nil {
		m.Result = &pb.DecisionResult_Restrictions{Restrictions: a}
	} else if a, err := result.PolicyReview(); err == nil {
		m.Result = &pb.DecisionResult_PolicyReview{PolicyReview: a}
	} else if e, ok := err.(*kverdict.ItemError); ok {
		m.Result = &pb.DecisionResult_Error{Error: &pb.Error{
			Code: int32(e.Code), Message: e.Message, Field: e.Field, Remedy: e.Remedy, Commands: e.Commands(),
		}}
	}
	return m
}
