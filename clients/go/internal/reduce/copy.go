package reduce

import (
	"encoding/base64"
	stdjson "encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
)

// An Ignored value is a note of the caller's in a map, and is not copied.
type Ignored []string

// Copy returns the selected parts of an unstructured or a typed value, in unstructured form. It
// does not look at the rest, and the copy shares no map or slice with value.
func (s *Selection) Copy(value any) (any, error) {
	switch v := value.(type) {
	case nil, string, bool, int64, float64, stdjson.Number:
		return value, nil
	case map[string]any:
		if v == nil {
			return nil, nil
		}
		object := map[string]any{}
		for key, item := range v {
			member := s.member(key)
			if _, ignored := item.(Ignored); member == nil || ignored {
				continue
			}
			var err error
			if object[key], err = member.Copy(item); err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
		return s.filtered(object), nil
	case []any:
		if v == nil {
			return nil, nil
		}
		return copyItems(len(v), func(i int) (any, error) { return s.Copy(v[i]) })
	}
	return s.copyTyped(reflect.ValueOf(value))
}

func (s *Selection) filtered(object map[string]any) map[string]any {
	if s.heapFlags {
		keepHeapFlags(object)
	}
	return object
}

func copyItems(count int, item func(int) (any, error)) (any, error) {
	items := make([]any, count)
	for i := range items {
		var err error
		if items[i], err = item(i); err != nil {
			return nil, fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return items, nil
}

// copyTyped gives a value the form that Kubernetes' own conversion to unstructured does.
func (s *Selection) copyTyped(value reflect.Value) (any, error) {
	kind := value.Kind()
	if (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Map || kind == reflect.Slice) && value.IsNil() {
		return nil, nil
	}
	if kind == reflect.Interface {
		return s.Copy(value.Interface())
	}
	if kind == reflect.Pointer {
		return s.copyTyped(value.Elem())
	}
	layout := layoutOf(value.Type())
	switch {
	case layout.marshals:
		return s.copyMarshalled(pointerTo(value).(stdjson.Marshaler))
	case kind == reflect.String:
		return value.String(), nil
	case kind == reflect.Bool:
		return value.Bool(), nil
	case value.CanInt():
		return value.Int(), nil
	case value.CanUint() && value.Uint() <= math.MaxInt64:
		return int64(value.Uint()), nil
	case value.CanUint():
		return stdjson.Number(fmt.Sprint(value.Uint())), nil
	case kind == reflect.Float32:
		return s.copyMarshalled(value.Interface()) // Widening would add digits.
	case kind == reflect.Float64:
		return value.Float(), nil
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		return base64.StdEncoding.EncodeToString(value.Bytes()), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return copyItems(value.Len(), func(i int) (any, error) { return s.copyTyped(value.Index(i)) })
	case kind == reflect.Map && value.Type().Key().Kind() == reflect.String:
		object := map[string]any{}
		for entry := value.MapRange(); entry.Next(); {
			if err := s.copyMember(object, entry.Key().String(), entry.Value()); err != nil {
				return nil, err
			}
		}
		return s.filtered(object), nil
	case kind == reflect.Struct:
		object := map[string]any{}
		err := s.copyFields(object, value, layout)
		return s.filtered(object), err
	}
	return s.copyMarshalled(value.Interface())
}

func (s *Selection) copyMember(object map[string]any, key string, value reflect.Value) (err error) {
	if member := s.member(key); member != nil {
		if object[key], err = member.copyTyped(value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (s *Selection) copyFields(object map[string]any, value reflect.Value, layout *layout) (err error) {
	for _, field := range layout.fields {
		item := value.Field(field.index)
		if field.name == "" {
			if item = reflect.Indirect(item); item.IsValid() {
				err = s.copyFields(object, item, layoutOf(item.Type()))
			}
		} else if s.member(field.name) != nil && !field.omits(item) {
			err = s.copyMember(object, field.name, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Selection) copyMarshalled(value any) (any, error) {
	if moment, ok := value.(*metav1.Time); ok && !moment.IsZero() { // By far the most frequent.
		return moment.UTC().Format(time.RFC3339), nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var plain any
	if err := json.Unmarshal(text, &plain); err != nil {
		return nil, err
	}
	return s.Copy(plain)
}

func pointerTo(value reflect.Value) any {
	if value.CanAddr() {
		return value.Addr().Interface()
	}
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return pointer.Interface()
}

// A layout is how a Go type is written as JSON.
type layout struct {
	marshals bool
	fields   []field
}

type field struct {
	index               int
	name                string // Empty: its own fields are inlined.
	omitEmpty, omitZero bool
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{marshals: reflect.PointerTo(t).Implements(reflect.TypeFor[stdjson.Marshaler]())}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		declared := t.Field(i)
		tag := strings.Split(declared.Tag.Get("json"), ",")
		inner := declared.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		inlined := declared.Anonymous && tag[0] == "" && inner.Kind() == reflect.Struct
		if tag[0] == "-" || !declared.IsExported() && !inlined {
			continue
		}
		if tag[0] == "" && !inlined {
			tag[0] = declared.Name
		}
		options := tag[1:]
		l.fields = append(l.fields,
			field{i, tag[0], slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero")})
	}
	layouts.Store(t, l)
	return l
}

func (f field) omits(value reflect.Value) bool {
	switch kind := value.Kind(); {
	case !f.omitEmpty || kind == reflect.Struct:
	case kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array:
		if value.Len() == 0 {
			return true
		}
	case value.IsZero():
		return true
	}
	if !f.omitZero {
		return false
	}
	if value.Kind() == reflect.Pointer && !value.IsNil() {
		own, ok := value.Interface().(interface{ IsZero() bool })
		return ok && own.IsZero()
	}
	if own, ok := pointerTo(value).(interface{ IsZero() bool }); ok {
		return own.IsZero()
	}
	return value.IsZero()
}
