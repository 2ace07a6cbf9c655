package testserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// An Identity is a throwaway certificate and its key.
type Identity struct {
	Certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// NewAuthority returns a self-signed certificate authority.
func NewAuthority(name string) Identity {
	return issue(Identity{}, &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
}

// Issue returns a certificate for 127.0.0.1 and kverdict.test, fit for a server and a client.
func (authority Identity) Issue() Identity {
	return issue(authority, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "kverdict.test"},
		DNSNames:    []string{"kverdict.test"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	})
}

func issue(signer Identity, template *x509.Certificate) Identity {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	if signer.key == nil {
		signer = Identity{template, key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, signer.Certificate, key.Public(), signer.key))
	return Identity{must(x509.ParseCertificate(der)), key}
}

// must is for computations in memory whose inputs are fixed above.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A Volume is a directory that is filled as the kubelet fills a mounted TLS Secret.
type Volume string

// Files returns the paths of the authorities, the certificate and the key.
func (v Volume) Files() (ca, cert, key string) {
	data := filepath.Join(string(v), "..data")
	return filepath.Join(data, "ca.crt"), filepath.Join(data, "tls.crt"), filepath.Join(data, "tls.key")
}

// ServerFlags make a server use the volume, and demand certificates of its callers.
func (v Volume) ServerFlags() []string {
	ca, cert, key := v.Files()
	return []string{"--tls-cert", cert, "--tls-key", key, "--tls-client-ca", ca}
}

// Write replaces all three files at once, by swapping a symbolic link.
func (v Volume) Write(own Identity, trusted ...Identity) error {
	if err := os.MkdirAll(string(v), 0o700); err != nil {
		return err
	}
	version, err := os.MkdirTemp(string(v), "..version-")
	if err != nil {
		return err
	}
	var authorities []byte
	for _, authority := range trusted {
		authorities = append(authorities, encodePEM("CERTIFICATE", authority.Certificate.Raw)...)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(version, "ca.crt"), authorities, 0o600),
		os.WriteFile(filepath.Join(version, "tls.crt"), encodePEM("CERTIFICATE", own.Certificate.Raw), 0o600),
		os.WriteFile(filepath.Join(version, "tls.key"),
			encodePEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(own.key))), 0o600),
		os.Symlink(version, version+".link"),
		os.Rename(version+".link", filepath.Join(string(v), "..data")),
	)
}

func encodePEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
