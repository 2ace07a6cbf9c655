package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"kverdict.dev/clients/go/internal/testserver"
	"kverdict.dev/clients/go/kverdict"
)

// A rotator changes the mounted files of a server and of its client, under mutual TLS.
type rotator struct {
	server                *replica
	serverFiles, ownFiles testserver.Volume
	probeFiles            testserver.Volume
	watcher               *watcher
	gap                   int64
}

// rotation replaces both certificates and their authority, in the order that an operator would.
func rotation(ctx context.Context, size sizes) error {
	directory, err := os.MkdirTemp("", "kverdict-rotation-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	volume := func(name string) testserver.Volume { return testserver.Volume(filepath.Join(directory, name)) }
	r := rotator{
		serverFiles: volume("server"), ownFiles: volume("client"), probeFiles: volume("probe"),
		watcher: &watcher{}, gap: size.callsPerGap,
	}
	current := testserver.NewAuthority("authority 0")
	if err := errors.Join(r.serverFiles.Write(current.Issue(), current), r.ownFiles.Write(current.Issue(), current)); err != nil {
		return err
	}
	// A connection that outlived a rotation would prove nothing about it.
	if r.server, err = startReplica(append(r.serverFiles.ServerFlags(), "--max-connection-age", "1s")...); err != nil {
		return err
	}
	defer r.server.Kill()
	client, err := route{[]*replica{r.server}, r.ownFiles, r.watcher}.connect()
	if err != nil {
		return err
	}
	defer client.close()

	fmt.Printf("%d rotations of the authority, and %d of each certificate\n", size.rounds, 3*size.rounds)
	err = withTraffic(ctx, client, r.watcher, func(t *traffic) error {
		for round := range size.rounds {
			next := testserver.NewAuthority(fmt.Sprint("authority ", round+1))
			if err := r.replaceAuthority(ctx, t, current, next); err != nil {
				return err
			}
			current = next
		}
		return nil
	})
	fmt.Printf("  %d connections\n", r.watcher.connections.Load())
	return errors.Join(err, r.server.Stop())
}

func (r rotator) replaceAuthority(ctx context.Context, t *traffic, old, next testserver.Identity) error {
	for _, step := range [][]testserver.Identity{{old, next}, {next, old}, {next}} {
		if err := r.install(ctx, t, step[0], step); err != nil {
			return err
		}
	}
	if _, err := r.probe(ctx, old, next); err == nil {
		return errors.New("the server still accepts a certificate of the retired authority")
	}
	return nil
}

// install gives both sides new certificates, and waits until a new connection has carried load.
func (r rotator) install(ctx context.Context, t *traffic, issuer testserver.Identity, trusted []testserver.Identity) error {
	served := issuer.Issue()
	if err := errors.Join(r.serverFiles.Write(served, trusted...), r.ownFiles.Write(issuer.Issue(), trusted...)); err != nil {
		return err
	}
	err := testserver.Await("the server to use its new files", func() (bool, error) {
		presented, err := r.probe(ctx, trusted[len(trusted)-1], trusted...)
		return err == nil && presented.Equal(served.Certificate), t.err()
	})
	if err != nil {
		return err
	}
	before := r.watcher.connections.Load()
	err = testserver.Await("a new connection", func() (bool, error) {
		return r.watcher.connections.Load() > before, t.err()
	})
	if err != nil {
		return err
	}
	return t.awaitMore(r.gap)
}

// probe makes one call on a new connection, as a client of issuer, and returns the server's
// certificate.
func (r rotator) probe(
	ctx context.Context, issuer testserver.Identity, trusted ...testserver.Identity,
) (*x509.Certificate, error) {
	if err := r.probeFiles.Write(issuer.Issue(), trusted...); err != nil {
		return nil, err
	}
	var server peer.Peer
	client, err := route{replicas: []*replica{r.server}, files: r.probeFiles}.connect(
		kverdict.WithDialOptions(grpc.WithDisableRetry(), grpc.WithDefaultCallOptions(grpc.Peer(&server))))
	if err != nil {
		return nil, err
	}
	defer client.close()
	if overHTTP {
		client.web.mostRetries = 0
	}
	if err := mcmItem(0).ask(ctx, client); err != nil {
		return nil, err
	}
	if overHTTP {
		return client.web.presented.Load(), nil
	}
	return server.AuthInfo.(credentials.TLSInfo).State.PeerCertificates[0], nil
}
