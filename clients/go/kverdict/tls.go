package kverdict

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/grpclog"
)

// TLS names PEM files. [New] fails if they are unusable. They are read again for every new
// connection, so a rotation needs no restart; a bad one is logged and the last good files are kept.
type TLS struct {
	// CAFile holds the authorities that may sign the server's certificate. Empty: the system's.
	CAFile string
	// CertFile and KeyFile identify this client to a server that asks. Set both or neither.
	CertFile, KeyFile string
	// ServerName is the name that the server's certificate must bear. Empty: the target's host.
	ServerName string
}

type rotatingCredentials struct {
	credentials.TransportCredentials // Serves the methods that read no file.

	files TLS
	mu    sync.Mutex
	roots *x509.CertPool
	pair  []tls.Certificate
}

func newRotatingCredentials(files TLS) (credentials.TransportCredentials, error) {
	if (files.CertFile == "") != (files.KeyFile == "") {
		return nil, errors.New("TLS: set both CertFile and KeyFile, or neither")
	}
	// gRPC takes the name from here, and hands it to ClientHandshake as the authority.
	base := credentials.NewTLS(&tls.Config{ServerName: files.ServerName})
	c := &rotatingCredentials{TransportCredentials: base, files: files}
	_, err := c.reload()
	return c, err
}

func (c *rotatingCredentials) ClientHandshake(
	ctx context.Context, authority string, conn net.Conn,
) (net.Conn, credentials.AuthInfo, error) {
	config, err := c.reload()
	if err != nil {
		grpclog.Errorf("kverdict: keeping the last good files: %v", err)
	}
	return credentials.NewTLS(config).ClientHandshake(ctx, authority, conn)
}

// Clone shares the last good files.
func (c *rotatingCredentials) Clone() credentials.TransportCredentials {
	return c
}

// reload returns the newest usable files, and what was wrong with any newer ones.
func (c *rotatingCredentials) reload() (*tls.Config, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := errors.Join(c.reloadRoots(), c.reloadPair())
	return &tls.Config{RootCAs: c.roots, Certificates: c.pair}, err
}

func (c *rotatingCredentials) reloadRoots() error {
	if c.files.CAFile == "" {
		return nil
	}
	pem, err := os.ReadFile(c.files.CAFile)
	if err != nil {
		return fmt.Errorf("TLS.CAFile: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return fmt.Errorf("TLS.CAFile: %s holds no PEM certificate", c.files.CAFile)
	}
	c.roots = roots
	return nil
}

func (c *rotatingCredentials) reloadPair() error {
	if c.files.CertFile == "" {
		return nil
	}
	pair, err := tls.LoadX509KeyPair(c.files.CertFile, c.files.KeyFile)
	if err != nil {
		return fmt.Errorf("TLS.CertFile %s with KeyFile %s: %w", c.files.CertFile, c.files.KeyFile, err)
	}
	c.pair = []tls.Certificate{pair}
	return nil
}
