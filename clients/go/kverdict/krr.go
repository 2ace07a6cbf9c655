package kverdict

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

// About 400 KB, so that a report of any size fits a server's messages.
const scansPerPart = 1000

// krrScans returns the scans of an object that is KRR's report.
func krrScans(object runtime.Object) (scans []any, isReport bool) {
	content, ok := object.(runtime.Unstructured)
	if !ok || object.GetObjectKind().GroupVersionKind().Kind != "" {
		return nil, false
	}
	scans, isReport = content.UnstructuredContent()["scans"].([]any)
	return scans, isReport
}

// krrParts returns reports that together mean the same, with only what a server reads: the config
// may hold credentials. A workload's scans stay in one.
func krrParts(scans []any) []map[string]any {
	var parts []map[string]any
	part, previous, byCluster := []any{}, "", map[string]any{}
	for _, each := range scans {
		scan, _ := each.(map[string]any)
		object, isObject := scan["object"].(map[string]any)
		workload := fmt.Sprint(object["namespace"], "/", object["kind"], "/", object["name"])
		if len(part) >= scansPerPart && workload != previous {
			parts, part = append(parts, map[string]any{"scans": part}), nil
		}
		reduced := map[string]any{
			"object":      only(scan["object"], "cluster", "namespace", "kind", "name", "container"),
			"recommended": only(scan["recommended"], "requests", "limits", "info"),
		}
		if keys := repeatedWithin(scan); len(keys) > 0 { // The server fails such a scan.
			copied, _ := wholeObject.Copy(reduced) // Without parseRaw's notes. It was JSON, so this cannot fail.
			reduced, _ = copied.(map[string]any)
			reduced[""] = objectRepeating(keys)
		}
		part, previous = append(part, reduced), workload
		if isObject && len(byCluster) < scansPerPart {
			byCluster[fmt.Sprintf("%#v", object["cluster"])] = reduced
		}
	}
	if len(byCluster) > 1 { // The server skips such a report, which it could not tell from its parts.
		part = nil
		for _, scan := range byCluster {
			part = append(part, scan)
		}
		parts = nil
	}
	return append(parts, map[string]any{"scans": part})
}

// only leaves what is no map as it is, for the server to refuse.
func only(value any, keys ...string) any {
	entries, ok := value.(map[string]any)
	if !ok {
		return value
	}
	entries = maps.Clone(entries)
	maps.DeleteFunc(entries, func(key string, _ any) bool { return !slices.Contains(keys, key) })
	return entries
}
