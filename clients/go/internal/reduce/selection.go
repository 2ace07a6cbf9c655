// Package reduce copies the parts of a Kubernetes object that a server reads.
package reduce

import (
	"slices"
	"strings"

	pb "kverdict.dev/clients/go/kverdictv1"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// A Selection is the union of some [pb.FieldSelection]s. It is never changed once it is made.
type Selection struct {
	whole     bool
	heapFlags bool
	members   map[string]*Selection // A nil entry is left out even of a whole value.
	keys      []string              // Of members, sorted.
	prefixes  []prefix              // Longest first.
}

type prefix struct {
	text      string
	selection *Selection
}

var everything = &Selection{whole: true}

// OfObject selects all that any of the sources does. The two parts of the metadata that repeat the
// object, passwords included, are selected only by their full names.
func OfObject(sources ...*pb.FieldSelection) *Selection {
	return union(sources).
		without(sources, "metadata", "managedFields").
		without(sources, "metadata", "annotations", lastApplied)
}

func union(sources []*pb.FieldSelection) *Selection {
	s := &Selection{members: map[string]*Selection{}}
	wantsText := false // Some source reads more of a command line or an environment than heap flags.
	for _, source := range sources {
		switch source.GetFilter() {
		case pb.FieldSelection_FILTER_HEAP_FLAGS:
			s.heapFlags = true
		case pb.FieldSelection_FILTER_UNSPECIFIED:
			for _, key := range heapKeys {
				wantsText = wantsText || len(applying([]*pb.FieldSelection{source}, key)) > 0
			}
		default:
			return everything
		}
		s.whole = s.whole || source.GetWhole()
	}
	if s.whole {
		s.heapFlags = s.heapFlags && !wantsText
		return s
	}
	for _, source := range sources {
		for key := range source.GetMembers() {
			if s.members[key] == nil {
				s.members[key] = union(applying(sources, key))
			}
		}
		for text := range source.GetPrefixes() {
			var matching []*pb.FieldSelection
			for _, other := range sources {
				matching = appendByPrefix(matching, other, text)
			}
			s.prefixes = append(s.prefixes, prefix{text, union(matching)})
		}
	}
	slices.SortFunc(s.prefixes, func(a, b prefix) int { return len(b.text) - len(a.text) })
	if s.heapFlags && wantsText {
		s.heapFlags = false
		for _, key := range heapKeys {
			s.members[key] = everything
		}
	}
	for key := range s.members {
		s.keys = append(s.keys, key)
	}
	slices.Sort(s.keys)
	return s
}

// applying returns what each source selects of the member key.
func applying(sources []*pb.FieldSelection, key string) (found []*pb.FieldSelection) {
	for _, source := range sources {
		if source.GetWhole() {
			found = append(found, &pb.FieldSelection{Whole: true})
		} else if member, ok := source.GetMembers()[key]; ok {
			found = append(found, member)
		} else {
			found = appendByPrefix(found, source, key)
		}
	}
	return found
}

func appendByPrefix(found []*pb.FieldSelection, source *pb.FieldSelection, key string) []*pb.FieldSelection {
	for text, selection := range source.GetPrefixes() {
		if strings.HasPrefix(key, text) {
			found = append(found, selection)
		}
	}
	return found
}

// without returns a selection that lacks the member at path, unless a source names it.
func (s *Selection) without(sources []*pb.FieldSelection, path ...string) *Selection {
	member := s.member(path[0])
	if member == nil {
		return s
	}
	var naming []*pb.FieldSelection
	for _, source := range sources {
		if named, ok := source.GetMembers()[path[0]]; ok {
			naming = append(naming, named)
		}
	}
	if len(path) > 1 {
		member = member.without(naming, path[1:]...)
	} else if len(naming) == 0 {
		member = nil
	}
	changed := *s
	changed.members = map[string]*Selection{}
	for key, other := range s.members {
		changed.members[key] = other
	}
	changed.members[path[0]] = member
	return &changed
}

// member returns nil if nothing is read of key.
func (s *Selection) member(key string) *Selection {
	if s.heapFlags && slices.Contains(heapKeys, key) {
		return everything // The filter needs all of it, and then cuts it down.
	}
	if member, ok := s.members[key]; ok {
		return member
	}
	if s.whole {
		return everything
	}
	for _, each := range s.prefixes {
		if strings.HasPrefix(key, each.text) {
			return each.selection
		}
	}
	return nil
}
