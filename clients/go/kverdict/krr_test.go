package kverdict

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

// krrInput returns a report and its Deployments, each of two pods and in a namespace of its own.
func krrInput(count int, lastCluster string) []runtime.Object {
	var scans, workloads []string
	for i := range count {
		cluster := "prod"
		if i == count-1 {
			cluster = lastCluster
		}
		scans = append(scans, fmt.Sprintf(`{"object": {"cluster": %q, "namespace": "n%d", "kind": "Deployment",
			"name": "web", "container": "app", "annotations": {"a": "hunter2"}},
			"recommended": {"requests": {"cpu": {"value": 0.25}}}}`, cluster, i))
		workloads = append(workloads, fmt.Sprintf(`{"apiVersion": "apps/v1", "kind": "Deployment",
			"metadata": {"name": "web", "namespace": "n%d"}, "spec": {"replicas": 2, "template": {"spec": {
			"containers": [{"name": "app", "resources": {"requests": {"cpu": "1"}}}]}}}}`, i))
	}
	return []runtime.Object{
		&runtime.Unknown{Raw: fmt.Appendf(nil, `{"scans": [%s], "config": {"eks_access_key": "hunter2"}}`,
			strings.Join(scans, ","))},
		&runtime.Unknown{Raw: fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "List", "items": [%s]}`,
			strings.Join(workloads, ","))},
	}
}

func TestOnlyTheScansOfAKrrReportAreSent(t *testing.T) {
	documents, err := encode(runtime.NewScheme(), krrInput(2500, "prod")[:1])
	check(t, err)
	expect(t, len(documents), 3)
	expect(t, strings.Contains(strings.Join(documents, ""), "hunter2"), false)
}

func TestTotalsAreJoinedAcrossMessages(t *testing.T) {
	const count = 4000
	answer, err := connect(t, serve(t).Address).DecideObjects(ctx, Query{}, krrInput(count, "prod")...)
	check(t, err)
	expect(t, len(answer.NamespaceTotals), count)
	expect(t, answer.Totals.GetEffective().GetCpuMillicores(), count*2*250)
}

func TestALargeKrrReportOfSeveralClustersIsSkipped(t *testing.T) {
	answer, err := connect(t, serve(t).Address).DecideObjects(ctx, Query{}, krrInput(1001, "test")...)
	check(t, err)
	expect(t, len(answer.Results), 0)
	expect(t, answer.Warnings[0].Rule, "input.krr-skipped")
}
