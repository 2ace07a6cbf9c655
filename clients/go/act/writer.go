package act

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A writer makes the writes for one verdict. All go through do, which alone knows of the dry run.
type writer struct {
	*Actor
	decided time.Time
	report  Report
}

func (w *writer) do(action Action, o *object, detail string, write func() error) error {
	if !w.options.DryRun {
		if err := write(); err != nil {
			return failure(action, o, err)
		}
	}
	w.report.Steps = append(w.report.Steps, Step{action, o.GetKind(), o.GetNamespace(), o.GetName(), detail})
	return nil
}

func failure(action Action, o *object, err error) error {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || isGone(err, o.GetName()) {
		err = fmt.Errorf("%w: %w", ErrStale, err)
	}
	return fmt.Errorf("%s: %w", Step{action, o.GetKind(), o.GetNamespace(), o.GetName(), ""}, err)
}

// isGone tells a missing object from a missing API or subresource, whose 404 has no name.
func isGone(err error, name string) bool {
	var refusal *apierrors.StatusError
	if !errors.As(err, &refusal) || !apierrors.IsNotFound(err) || apierrors.IsUnexpectedServerError(err) {
		return false
	}
	details := refusal.Status().Details
	return details != nil && details.Name == name
}

func changed(o *object) error {
	return fmt.Errorf("%w: %s %s has changed", ErrStale, o.GetKind(), o.GetName())
}

// confirmAge comes after the other checks, whose reads take time too.
func (w *writer) confirmAge() error {
	if time.Since(w.decided) > w.options.MaxAge {
		return fmt.Errorf("%w: it is older than %s", ErrStale, w.options.MaxAge)
	}
	return nil
}

// confirm fails unless the API server still has the object, and same holds for the two.
func (w *writer) confirm(ctx context.Context, o *object, same func(a, b *object) bool) error {
	current, err := w.cluster.get(ctx, o.GroupVersionKind(), o.GetNamespace(), o.GetName())
	if err != nil {
		return fmt.Errorf("reading %s %s again: %w", o.GetKind(), o.GetName(), err)
	}
	if current == nil || !same(o, current) {
		return changed(o)
	}
	return nil
}

func sameVersion(a, b *object) bool {
	return a.GetUID() == b.GetUID() && a.GetResourceVersion() == b.GetResourceVersion()
}

func sameSpec(a, b *object) bool {
	return a.GetUID() == b.GetUID() && a.GetGeneration() == b.GetGeneration()
}

// mergePatch is a patch that the API server refuses for any other version of the object.
type mergePatch struct {
	kind   types.PatchType
	fields map[string]any
}

func (p mergePatch) Type() types.PatchType { return p.kind }

func (p mergePatch) Data(o client.Object) ([]byte, error) {
	metadata, patch := map[string]any{}, map[string]any{}
	own, _ := p.fields["metadata"].(map[string]any)
	maps.Copy(metadata, own)
	maps.Copy(patch, p.fields)
	metadata["uid"], metadata["resourceVersion"] = o.GetUID(), o.GetResourceVersion()
	patch["metadata"] = metadata
	return json.Marshal(patch)
}

// jsonPatch is the same for a JSON patch. A test operation would fail as invalid, not as a conflict.
type jsonPatch []any

func (jsonPatch) Type() types.PatchType { return types.JSONPatchType }

func (p jsonPatch) Data(o client.Object) ([]byte, error) {
	return json.Marshal(append([]any{
		map[string]any{"op": "replace", "path": "/metadata/uid", "value": o.GetUID()},
		map[string]any{"op": "replace", "path": "/metadata/resourceVersion", "value": o.GetResourceVersion()},
	}, p...))
}

// writeStatus returns the object as it is afterwards.
func (w *writer) writeStatus(
	ctx context.Context, action Action, o *object, detail string, status map[string]any,
) (*object, error) {
	written := o.DeepCopy()
	return written, w.do(action, o, detail, func() error {
		return w.cluster.Status().Patch(ctx, written, mergePatch{types.MergePatchType, map[string]any{"status": status}})
	})
}

func (w *writer) delete(ctx context.Context, action Action, o *object, detail string) error {
	uid, version := o.GetUID(), o.GetResourceVersion()
	return w.do(action, o, detail, func() error {
		return w.cluster.Delete(ctx, o.DeepCopy(), client.Preconditions{UID: &uid, ResourceVersion: &version})
	})
}

// record keeps one Event for each reason and identity, however many passes see it.
func (w *writer) record(ctx context.Context, about *object, kind, reason, message string, identity ...string) error {
	digest := sha256.Sum256([]byte(strings.Join(append([]string{string(about.GetUID()), reason}, identity...), "\n")))
	event := newObject(schema.GroupVersionKind{Version: "v1", Kind: "Event"},
		about.GetNamespace(), fmt.Sprintf("kverdict-%x", digest[:16]))
	now := timestamp()
	latest := map[string]any{"message": message, "lastTimestamp": now}
	maps.Copy(event.Object, latest)
	maps.Copy(event.Object, map[string]any{
		"type": kind, "reason": reason, "firstTimestamp": now,
		"source": map[string]any{"component": w.options.Component},
		"involvedObject": map[string]any{
			"apiVersion": about.GetAPIVersion(), "kind": about.GetKind(),
			"namespace": about.GetNamespace(), "name": about.GetName(), "uid": string(about.GetUID()),
		},
	})
	return w.do(RecordEvent, about, reason, func() error {
		if err := w.cluster.Create(ctx, event); !apierrors.IsAlreadyExists(err) {
			return err
		}
		patch, err := json.Marshal(latest)
		if err != nil {
			return err
		}
		return w.cluster.Patch(ctx, event, client.RawPatch(types.MergePatchType, patch))
	})
}

func timestamp() string {
	return time.Now().UTC().Format(time.RFC3339)
}
