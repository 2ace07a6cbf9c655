package act

import (
	"errors"
	"fmt"
	"time"
)

var (
	// ErrStale says that an object changed after it was judged, so the rest was not done. Decide
	// again.
	ErrStale = errors.New("the verdict is stale")
	// ErrRefused says that the verdict cannot be acted on safely, as when it has no versions.
	// Nothing was written, and asking again does not help.
	ErrRefused = errors.New("refused")
)

// An Action is a kind of write.
type Action string

// The actions of [Actor.Remediate] and [Actor.Resize].
const (
	WriteStatus     Action = "write-status"
	MarkForOwner    Action = "mark-for-owner"
	DeleteMachine   Action = "delete-machine"
	AnnotateMachine Action = "annotate-machine"
	CreateRequest   Action = "create-request"
	DeleteRequest   Action = "delete-request"
	SaveHistory     Action = "save-history"
	PatchWorkload   Action = "patch-workload"
	ResizePod       Action = "resize-pod"
	RecordEvent     Action = "record-event"
)

// A Step is one write. For an Event, the object is the one that it is about.
type Step struct {
	Action                Action
	Kind, Namespace, Name string
	// Detail is for people: the cause, the patch or the Event's reason. It may be empty.
	Detail string
}

func (s Step) String() string {
	line := fmt.Sprintf("%s %s %s/%s", s.Action, s.Kind, s.Namespace, s.Name)
	if s.Detail != "" {
		line += ": " + s.Detail
	}
	return line
}

// A Report says what was done about one verdict, also when it comes with an error.
type Report struct {
	// Steps are the writes that were made, in order. In a dry run, those that would be.
	Steps []Step
	// Withheld says why the answer was not acted on: "paused" or "advice". Empty: it was.
	Withheld string
	// RequeueAfter is when time alone may change the answer. Zero: wait for an object to change.
	RequeueAfter time.Duration
}
