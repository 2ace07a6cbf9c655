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

	"kverdict.dev/clients/go/internal/testserver"
	pb "kverdict.dev/clients/go/kverdictv1"
)

// dumps sends many of the largest dumps that the server takes, all at once. The two limits keep the
// proportion of their defaults, and in the full run they are the defaults.
func dumps(ctx context.Context, size sizes) error {
	d, err := newDump(size.dumpBytes, size.objectBytes)
	if err != nil {
		return err
	}
	fmt.Printf("%d dumps at once, each %d MiB and %d Machines\n", size.dumps, size.dumpBytes>>20, d.machines)
	flags := []string{
		"--max-dump-bytes", fmt.Sprint(size.dumpBytes), "--max-bytes-in-flight", fmt.Sprint(2 * size.dumpBytes),
	}
	// The parts of the ceiling in docs/operating.md that apply: idle, in flight, streams and workers.
	ceilingMiB := float64(50 + 2*size.dumpBytes>>20 + 8*size.dumps + 200)
	return overload(ctx, flags, ceilingMiB, func(server *testserver.Server) error {
		var ended tally
		var group sync.WaitGroup
		for range size.dumps {
			group.Go(func() { ended.add(d.decideAt(ctx, server.Address)) })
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

func (d *dump) decideAt(ctx context.Context, address string) error {
	conn, err := dialPlain(address)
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
		for _, result := range response.Results {
			if result.GetSubject().GetName() != machineName(seen) || result.GetMachinePhase().GetPhaseName() != "Running" {
				return fmt.Errorf("%w: %v about %s", errWrong, result, machineName(seen))
			}
			seen++
		}
	}
}
