package kube

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// A Place says whom an object concerns. An empty part stands for all.
type Place struct {
	Namespace, Cluster string
}

// An Object is what is cached of a Kubernetes object. It is never changed.
type Object struct {
	types.NamespacedName
	Place Place
	// JSON has the fields that kverdict reads, without the resourceVersion.
	JSON []byte
	// Digest stands for JSON.
	Digest uint64
	// About is the name of a Machine's Node, or of an Event's Machine.
	About      string
	ProviderID string
}

// A State says how far a store can be trusted.
type State int

const (
	// Loading: the first attempt to list has not ended.
	Loading State = iota
	// Current: the kind is listed, and being watched.
	Current
	// NotServed: the cluster has no such kind, so the store is empty.
	NotServed
	// Broken: the store has what was last seen, if anything.
	Broken
)

// A Store holds the objects of one kind by their place. It is safe for concurrent use.
type Store struct {
	changed func(Place)

	mu      sync.RWMutex
	state   State
	problem error
	byName  map[types.NamespacedName]*Object
	byPlace map[Place]map[*Object]struct{}
}

// NewStore calls changed for each place whose objects change, and with the zero Place when the
// state does. An update that leaves an Object as it is counts as no change.
func NewStore(changed func(Place)) *Store {
	return &Store{
		changed: changed,
		byName:  map[types.NamespacedName]*Object{},
		byPlace: map[Place]map[*Object]struct{}{},
	}
}

// State also returns why the store is [Broken].
func (s *Store) State() (State, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.state, s.problem
}

// SetState reports whether that is news.
func (s *Store) SetState(state State, problem error) bool {
	s.mu.Lock()
	news := s.state != state
	s.state, s.problem = state, problem
	s.mu.Unlock()
	if news {
		s.changed(Place{})
	}
	return news
}

// Len returns the number of objects.
func (s *Store) Len() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.byName)
}

// In returns the objects of exactly these places, which must differ, in no order.
func (s *Store) In(places ...Place) (objects []*Object) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, place := range places {
		for object := range s.byPlace[place] {
			objects = append(objects, object)
		}
	}
	return objects
}

// All returns every object, in no order.
func (s *Store) All() []*Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	objects := make([]*Object, 0, len(s.byName))
	for _, object := range s.byName {
		objects = append(objects, object)
	}
	return objects
}

type places map[Place]struct{}

// edit tells of the changes only once all are made, and the lock is free.
func (s *Store) edit(change func(touched places)) {
	touched := places{}
	s.mu.Lock()
	change(touched)
	s.mu.Unlock()
	for place := range touched {
		s.changed(place)
	}
}

func (s *Store) put(object *Object, touched places) {
	if old := s.byName[object.NamespacedName]; old != nil && old.Digest == object.Digest && old.Place == object.Place {
		return
	}
	s.remove(object.NamespacedName, touched)
	if s.byPlace[object.Place] == nil {
		s.byPlace[object.Place] = map[*Object]struct{}{}
	}
	s.byName[object.NamespacedName] = object
	s.byPlace[object.Place][object] = struct{}{}
	touched[object.Place] = struct{}{}
}

func (s *Store) remove(name types.NamespacedName, touched places) {
	old := s.byName[name]
	if old == nil {
		return
	}
	delete(s.byName, name)
	delete(s.byPlace[old.Place], old)
	if len(s.byPlace[old.Place]) == 0 {
		delete(s.byPlace, old.Place)
	}
	touched[old.Place] = struct{}{}
}

func (s *Store) replace(objects []*Object) {
	s.edit(func(touched places) {
		listed := make(map[types.NamespacedName]bool, len(objects))
		for _, object := range objects {
			listed[object.NamespacedName] = true
			s.put(object, touched)
		}
		for name := range s.byName {
			if !listed[name] {
				s.remove(name, touched)
			}
		}
	})
}
