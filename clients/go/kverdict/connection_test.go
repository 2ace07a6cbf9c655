package kverdict

import (
	"context"
	"io"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"kverdict.dev/clients/go/internal/testserver"
	pb "kverdict.dev/clients/go/kverdictv1"
)

func codeOfACall(t *testing.T, client *Client) codes.Code {
	_, err := client.ComputeMcmReplicas(ctx, &pb.ComputeMcmReplicasRequest{})
	return status.Code(err)
}

func TestAServerThatIsDownIsUnavailableUntilItIsBack(t *testing.T) {
	t.Parallel()
	server := serve(t)
	client := connect(t, server.Address)
	server.Kill()
	began := time.Now()
	expect(t, codeOfACall(t, client), codes.Unavailable)
	betweenDials := reconnect.Backoff.MaxDelay.Seconds() * (1 + reconnect.Backoff.Jitter)
	if retried := time.Since(began).Seconds(); retried <= betweenDials {
		t.Errorf("the retries ended after %.2f s, and the next dial may take %.2f s", retried, betweenDials)
	}
	check(t, server.Restart())
	askReplicas(t, client)
}

func TestASilentServerMeetsTheDeadline(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	client := connect(t, silent.Addr().String(), WithTimeout(100*time.Millisecond))
	expect(t, codeOfACall(t, client), codes.DeadlineExceeded)
	_, err = client.DecideObjects(ctx, Query{})
	expect(t, status.Code(err), codes.DeadlineExceeded)
}

// A brittleConn breaks once it has read or written its share of bytes.
type brittleConn struct {
	net.Conn
	reads, writes int
}

func (c *brittleConn) Read(data []byte) (int, error) {
	if c.reads <= 0 {
		return 0, io.EOF
	}
	n, err := c.Conn.Read(data[:min(len(data), c.reads)])
	c.reads -= n
	return n, err
}

func (c *brittleConn) Write(data []byte) (int, error) {
	if c.writes -= len(data); c.writes < 0 {
		c.Conn.Close()
	}
	return c.Conn.Write(data)
}

func TestACallSurvivesABrokenConnection(t *testing.T) {
	server := serve(t)
	largeBatch := func(t *testing.T, client *Client) {
		item := &pb.DecisionRequest{Request: &pb.DecisionRequest_McmReplicas{McmReplicas: &pb.ComputeMcmReplicasRequest{}}}
		items := make([]*pb.DecisionRequest, 1000)
		for i := range items {
			items[i] = item
		}
		results, err := client.BatchDecide(ctx, items...)
		check(t, err)
		check(t, results[999].Err())
	}
	for name, row := range map[string]struct {
		first brittleConn
		call  func(*testing.T, *Client)
	}{
		"while sending a dump":    {brittleConn{reads: 1 << 30, writes: 3 << 20}, askLargeDump},
		"within a dump's answer":  {brittleConn{reads: 2 << 20, writes: 1 << 30}, askLargeDump},
		"within a batch's answer": {brittleConn{reads: 20 << 10, writes: 1 << 30}, largeBatch},
	} {
		t.Run(name, func(t *testing.T) {
			var dials atomic.Int32
			dial := func(_ context.Context, address string) (net.Conn, error) {
				conn, err := net.Dial("tcp", address)
				if err != nil || dials.Add(1) > 1 {
					return conn, err
				}
				row.first.Conn = conn
				return &row.first, nil
			}
			row.call(t, connect(t, server.Address, WithDialOptions(grpc.WithContextDialer(dial))))
			expect(t, dials.Load(), 2)
		})
	}
}

func volumeWith(t *testing.T, authority testserver.Identity) (testserver.Volume, TLS) {
	volume := testserver.Volume(t.TempDir())
	check(t, volume.Write(authority.Issue(), authority))
	ca, cert, key := volume.Files()
	return volume, TLS{CAFile: ca, CertFile: cert, KeyFile: key}
}

func TestTLSChecksBothSides(t *testing.T) {
	t.Parallel()
	volume, ours := volumeWith(t, testserver.NewAuthority("ours"))
	_, theirs := volumeWith(t, testserver.NewAuthority("theirs"))
	mutual := serve(t, volume.ServerFlags()...).Address
	oneWay := serve(t, "--tls-cert", ours.CertFile, "--tls-key", ours.KeyFile).Address
	for name, row := range map[string]struct {
		address string
		config  TLS
		want    codes.Code
	}{
		"mutual":           {mutual, ours, codes.OK},
		"one way":          {oneWay, TLS{CAFile: ours.CAFile}, codes.OK},
		"right name":       {oneWay, TLS{CAFile: ours.CAFile, ServerName: "kverdict.test"}, codes.OK},
		"wrong name":       {oneWay, TLS{CAFile: ours.CAFile, ServerName: "other.test"}, codes.Unavailable},
		"unknown server":   {oneWay, TLS{CAFile: theirs.CAFile}, codes.Unavailable},
		"system roots":     {oneWay, TLS{}, codes.Unavailable},
		"anonymous client": {mutual, TLS{CAFile: ours.CAFile}, codes.Unavailable},
		"unknown client":   {mutual, TLS{ours.CAFile, theirs.CertFile, theirs.KeyFile, ""}, codes.Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, row.address, WithTLS(row.config), WithDialOptions(grpc.WithDisableRetry()))
			expect(t, codeOfACall(t, client), row.want)
		})
	}
}

func TestRotatedFilesArePickedUpAndBadOnesAreNot(t *testing.T) {
	before, after := testserver.NewAuthority("before"), testserver.NewAuthority("after")
	serverVolume, _ := volumeWith(t, before)
	clientVolume, files := volumeWith(t, before)
	server := serve(t, serverVolume.ServerFlags()...)
	client := connect(t, server.Address, WithTLS(files))
	reconnectAndAsk := func() {
		check(t, server.Stop())
		check(t, server.Restart())
		askReplicas(t, client)
	}
	askReplicas(t, client)

	check(t, serverVolume.Write(after.Issue(), after))
	check(t, clientVolume.Write(after.Issue(), after))
	reconnectAndAsk()

	check(t, os.WriteFile(files.KeyFile, []byte("half a key"), 0o600))
	check(t, os.Remove(files.CAFile))
	reconnectAndAsk()
}

func TestBadOptionsFailAtOnce(t *testing.T) {
	_, ours := volumeWith(t, testserver.NewAuthority("ours"))
	_, theirs := volumeWith(t, testserver.NewAuthority("theirs"))
	for want, option := range map[string]Option{
		"is not positive":          WithTimeout(0),
		"no such file":             WithTLS(TLS{CAFile: ours.CAFile + ".absent"}),
		"holds no PEM certificate": WithTLS(TLS{CAFile: ours.KeyFile}),
		"set both":                 WithTLS(TLS{CertFile: ours.CertFile}),
		"does not match":           WithTLS(TLS{CertFile: ours.CertFile, KeyFile: theirs.KeyFile}),
	} {
		if _, err := New("127.0.0.1:50051", option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
