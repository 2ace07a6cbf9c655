package reduce

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

// AppendMembers appends the JSON text of what [Selection.Copy] gives for an object, without its
// braces, apiVersion and kind, and with a comma before each member. An unstructured object is
// written without being copied.
func (s *Selection) AppendMembers(text []byte, object any) ([]byte, error) {
	members, ok := object.(map[string]any)
	if !ok || s.heapFlags {
		copied, err := s.Copy(object)
		if err != nil {
			return nil, err
		}
		if members, ok = copied.(map[string]any); !ok {
			return nil, fmt.Errorf("a %T is no JSON object", object)
		}
		s = everything
	}
	return s.appendMembers(text, members, true)
}

func (s *Selection) appendMembers(text []byte, object map[string]any, skipType bool) (_ []byte, err error) {
	keys := s.keys
	if s.whole || len(s.prefixes) > 0 {
		keys = make([]string, 0, 16)
		for key := range object {
			keys = append(keys, key)
		}
		slices.Sort(keys)
	}
	for _, key := range keys {
		value, found := object[key]
		if _, ignored := value.(Ignored); !found || ignored || skipType && (key == "apiVersion" || key == "kind") {
			continue
		}
		if member := s.member(key); member != nil {
			text = append(AppendString(append(text, ','), key), ':')
			if text, err = member.appendValue(text, value); err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return text, nil
}

func (s *Selection) appendValue(text []byte, value any) (_ []byte, err error) {
	start := len(text)
	switch v := value.(type) {
	case string:
		return AppendString(text, v), nil
	case bool:
		return strconv.AppendBool(text, v), nil
	case int64:
		return strconv.AppendInt(text, v, 10), nil
	case map[string]any:
		if v != nil && !s.heapFlags {
			if text, err = s.appendMembers(text, v, false); err != nil {
				return nil, err
			}
			return enclose(text, start, '{', '}'), nil
		}
	case []any:
		for i, item := range v {
			if text, err = s.appendValue(append(text, ','), item); err != nil {
				return nil, fmt.Errorf("[%d]: %w", i, err)
			}
		}
		if v != nil {
			return enclose(text, start, '[', ']'), nil
		}
	}
	copied, err := s.Copy(value)
	if err != nil {
		return nil, err
	}
	switch copied.(type) {
	case map[string]any, []any:
		return everything.appendValue(text, copied)
	}
	scalar, err := json.Marshal(copied)
	return append(text, scalar...), err
}

// enclose puts the opening bracket in place of the comma at start, if anything was written there.
func enclose(text []byte, start int, opening, closing byte) []byte {
	if len(text) == start {
		return append(text, opening, closing)
	}
	text[start] = opening
	return append(text, closing)
}

var isPlain = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// AppendString appends a JSON string.
func AppendString(text []byte, value string) []byte {
	for i := range len(value) {
		if !isPlain[value[i]] {
			quoted, _ := json.Marshal(value) // Every string has a JSON form.
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), value...), '"')
}
