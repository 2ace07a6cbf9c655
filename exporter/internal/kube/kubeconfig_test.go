package kube

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func kubeconfigWith(cluster, user string) []byte {
	return fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c,
		contexts: [{name: c, context: {cluster: c, user: u}}],
		clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}]}`, cluster, user)
}

func TestAKubeconfigThatReachesOutsideIsRefused(t *testing.T) {
	const server = `server: "https://127.0.0.1:1"`
	for named, kubeconfig := range map[string][]byte{
		"exec":                  kubeconfigWith(server, `token: hush, exec: {command: hush}`),
		"auth-provider":         kubeconfigWith(server, `auth-provider: {name: hush}`),
		"tokenFile":             kubeconfigWith(server, `tokenFile: hush`),
		"client-certificate":    kubeconfigWith(server, `client-certificate: hush`),
		"client-key":            kubeconfigWith(server, `client-key: hush`),
		"certificate-authority": kubeconfigWith(server+`, certificate-authority: hush`, `token: hush`),
		"https":                 kubeconfigWith(`server: "http://127.0.0.1:1"`, `token: hush`),
		"unusable":              kubeconfigWith(server+`, certificate-authority-data: aHVzaA==`, `token: hush`),
		"parsed":                []byte("users: hush"),
		"current-context":       nil,
	} {
		_, err := NewUntrustedClient(kubeconfig)
		if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), named) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", named, err)
		}
	}
	if _, err := NewUntrustedClient(kubeconfigWith(server, `token: hush`)); err != nil {
		t.Errorf("a token: %v", err)
	}
}
