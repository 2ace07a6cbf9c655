package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	pb "kverdict.dev/clients/go/kverdictv1"
)

// dumps sends many of the largest dumps that the server takes, all at once. The two limits keep the
// proportion of their defaults, and in the full run they are the defaults.
func dumps(ctx context.Context, size sizes) error {
	sent := size.dumpBytes
	if overHTTP {
		sent = sent * 3 / 8 // One body counts twice, and two should fit at once.
	}
	d, err := newDump(sent, size.objectBytes)
	if err != nil {
		return err
	}
	fmt.Printf("%d dumps at once, each %d MiB and %d Machines\n", size.dumps, sent>>20, d.machines)
	flags := []string{
		"--max-dump-bytes", fmt.Sprint(size.dumpBytes), "--max-bytes-in-flight", fmt.Sprint(2 * size.dumpBytes),
	}
	// The parts of the ceiling in docs/operating.md that apply: idle, in flight, streams and workers.
	ceilingMiB := float64(50 + 2*size.dumpBytes>>20 + 8*size.dumps + 200)
	return overload(ctx, flags, ceilingMiB, func(server *replica) error {
		decide := d.decideAt
		if overHTTP {
			decide = d.explainer()
		}
		var ended tally
		var group sync.WaitGroup
		for range size.dumps {
			group.Go(func() { ended.add(decide(ctx, server)) })
		}
		group.Wait()
		return ended.report("dumps")
	})
}

// A dump is sent through the bare stubs, so that all streams can share one copy of it.
type dump struct {
	requests []*pb.DecideObjectsRequest
	machines int
}

// newDump returns as many running Machines of about objectBytes as fit in totalBytes on the wire.
func newDump(totalBytes, objectBytes int) (*dump, error) {
	const bytesBesidesUserData, messageBytes = 300, 4<<20 - 1024
	userData := strings.Repeat("a", max(0, objectBytes-bytesBesidesUserData))
	d := &dump{}
	for {
		document, err := runningMachine(d.machines, userData).MarshalJSON()
		if err != nil {
			return nil, err
		}
		// Every Machine is as long as any other.
		each := proto.Size(&pb.DecideObjectsRequest{Documents: []string{string(document)}})
		if (d.machines+1)*each > totalBytes {
			return d, nil
		}
		if d.machines%(messageBytes/each) == 0 {
			d.requests = append(d.requests, &pb.DecideObjectsRequest{})
		}
		last := d.requests[len(d.requests)-1]
		last.Documents = append(last.Documents, string(document))
		d.machines++
	}
}

func dialPlain(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
}

func (d *dump) decideAt(ctx context.Context, server *replica) error {
	conn, err := dialPlain(server.target)
	if err != nil {
		return err
	}
	defer conn.Close()
	stream, err := pb.NewDecisionServiceClient(conn).DecideObjects(ctx)
	if err != nil {
		return err
	}
	return d.sendAndCheck(stream)
}

func (d *dump) sendAndCheck(stream pb.DecisionService_DecideObjectsClient) error {
	for _, request := range d.requests {
		if stream.Send(request) != nil {
			break // Recv says why.
		}
	}
	stream.CloseSend()
	for seen := 0; ; {
		response, err := stream.Recv()
		if err == io.EOF && seen == d.machines {
			return nil
		} else if err == io.EOF {
			return fmt.Errorf("%w: %d results for %d Machines", errWrong, seen, d.machines)
		} else if err != nil {
			return err
		}
		if err := checkResults(response, seen); err != nil {
			return err
		}
		seen += len(response.Results)
	}
}

// explainer returns a function that sends the dump as one list to /v1/explain.
func (d *dump) explainer() func(context.Context, *replica) error {
	var documents []string
	for _, request := range d.requests {
		documents = append(documents, request.Documents...)
	}
	body := []byte(`{"apiVersion":"v1","kind":"List","items":[` + strings.Join(documents, ",") + "]}")
	return func(ctx context.Context, server *replica) error {
		client, err := to(server).connect()
		if err != nil {
			return err
		}
		defer client.close()
		answer, err := client.web.explain(ctx, body)
		if err != nil {
			return err
		}
		if len(answer.Results) != d.machines {
			return fmt.Errorf("%w: %d results for %d Machines", errWrong, len(answer.Results), d.machines)
		}
		return checkResults(answer, 0)
	}
}

func checkResults(response *pb.DecideObjectsResponse, first int) error {
	for i, result := range response.Results {
		if result.GetSubject().GetName() != machineName(first+i) || result.GetMachinePhase().GetPhaseName() != "Running" {
			return fmt.Errorf("%w: %v about %s", errWrong, result, machineName(first+i))
		}
	}
	return nil
}
