apiVersion: v2
name: kverdict
description: A stateless gRPC decision service for Kubernetes machines and workloads
type: application
# A test holds both equal to the repository's VERSION.
version: 0.2.0
appVersion: 0.2.0
# Native gRPC probes are stable from 1.27.
kubeVersion: ">=1.27.0-0"
