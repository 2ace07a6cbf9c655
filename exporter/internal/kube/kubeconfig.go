package kube

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// ErrRefused is in every error of [NewUntrustedClient].
var ErrRefused = errors.New("the kubeconfig is refused")

// NewUntrustedClient takes a kubeconfig that someone else may have written. It runs no program and
// opens no file for it. Its errors quote nothing from the kubeconfig.
func NewUntrustedClient(kubeconfig []byte) (*Client, error) {
	config, err := selfContained(kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	client, err := NewClient(config)
	if err != nil {
		return nil, fmt.Errorf("%w: its certificates or credentials are unusable", ErrRefused)
	}
	return client, nil
}

// selfContained copies the harmless settings one by one, as clientcmd's own conversion opens files.
func selfContained(kubeconfig []byte) (*rest.Config, error) {
	file, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, errors.New("it cannot be parsed")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil || file.Clusters[current.Cluster] == nil || file.AuthInfos[current.AuthInfo] == nil {
		return nil, errors.New("current-context does not name a context with a cluster and a user")
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if err := reachesOutside(cluster, user); err != nil {
		return nil, err
	}
	if server, err := url.Parse(cluster.Server); err != nil || server.Scheme != "https" || server.Host == "" {
		return nil, errors.New("server is not an https URL")
	}
	// Naming a proxy function also keeps the transport out of client-go's cache, which never shrinks.
	proxy := http.ProxyFromEnvironment
	if cluster.ProxyURL != "" {
		address, err := url.Parse(cluster.ProxyURL)
		if err != nil {
			return nil, errors.New("proxy-url is not a URL")
		}
		proxy = http.ProxyURL(address)
	}
	return &rest.Config{
		Host: cluster.Server, Proxy: proxy,
		BearerToken: user.Token, Username: user.Username, Password: user.Password,
		Impersonate: rest.ImpersonationConfig{
			UserName: user.Impersonate, UID: user.ImpersonateUID,
			Groups: user.ImpersonateGroups, Extra: user.ImpersonateUserExtra,
		},
		TLSClientConfig: rest.TLSClientConfig{
			Insecure: cluster.InsecureSkipTLSVerify, ServerName: cluster.TLSServerName,
			CAData:   cluster.CertificateAuthorityData,
			CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
		},
	}, nil
}

func reachesOutside(cluster *api.Cluster, user *api.AuthInfo) error {
	switch {
	case user.Exec != nil:
		return errors.New("exec names a credential plugin; give a token or a client certificate")
	case user.AuthProvider != nil:
		return errors.New("auth-provider names a credential plugin; give a token or a client certificate")
	case user.TokenFile != "":
		return errors.New("tokenFile names a local file; give token")
	case user.ClientCertificate != "":
		return errors.New("client-certificate names a local file; give client-certificate-data")
	case user.ClientKey != "":
		return errors.New("client-key names a local file; give client-key-data")
	case cluster.CertificateAuthority != "":
		return errors.New("certificate-authority names a local file; give certificate-authority-data")
	}
	return nil
}
