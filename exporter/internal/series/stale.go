package series

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Gone reports whether an object is known to exist no more.
type Gone func(kind schema.GroupKind, namespace, name string) bool

// KeepTrouble returns the samples of an answer on stale evidence, with the trouble that was shown
// before. Such an answer can tell of more trouble, but not that any has ended: only the end of its
// object does that.
func KeepTrouble(earlier, latest []Sample, gone Gone) []Sample {
	merged := slices.Clone(latest)
	positions := make(map[identity]int, len(latest))
	for position, sample := range latest {
		positions[sample.question()] = position
	}
	for _, old := range earlier {
		if old.Reassuring || old.isOrphan(gone) {
			continue
		}
		if position, answered := positions[old.question()]; !answered {
			merged = append(merged, old)
		} else if merged[position].Reassuring || old.raisesAlert() {
			merged[position] = old
		}
	}
	return merged
}

// question is the same for samples that exclude one another, as a Machine's phases do.
func (s Sample) question() identity {
	labels := s.labels
	switch s.desc {
	case health:
		labels = labels[:healthCheckAt+1]
	case phase, stuck, waitingSince:
		labels = labels[:nameAt+1]
	}
	return identity{s.desc, strings.Join(labels, " ")}
}

// raisesAlert is true of the states whose alerts would end if another took their place.
func (s Sample) raisesAlert() bool {
	return s.desc == stuck || s.desc == health && (s.labels[healthAt] == "unhealthy" || s.labels[healthAt] == "remediating")
}

func (s Sample) isOrphan(gone Gone) bool {
	is := func(kind, name string) bool {
		return gone(schema.GroupKind{Group: s.labels[groupAt], Kind: kind}, s.labels[namespaceAt], name)
	}
	return is(s.labels[kindAt], s.labels[nameAt]) || s.desc == health && is("MachineHealthCheck", s.labels[healthCheckAt])
}
