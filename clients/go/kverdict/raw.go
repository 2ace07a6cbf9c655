package kverdict

import (
	"bytes"
	stdjson "encoding/json"
	"slices"

	strictjson "sigs.k8s.io/json"

	"kverdict.dev/clients/go/internal/reduce"
)

// A key that is given twice is the mark of two objects run together, and a server puts the evidence
// in doubt for it. A map cannot show that, so parseRaw notes such keys under this one, which no JSON
// text can have.
const repeatedKeys = "\xffrepeated"

func parseRaw(text []byte) (content map[string]any, repeats bool, err error) {
	duplicates, err := strictjson.UnmarshalStrict(text, &content, strictjson.DisallowDuplicateFields)
	if err != nil || len(duplicates) == 0 {
		return content, false, err
	}
	decoder := stdjson.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	content, _ = decodeNotingRepeats(decoder).(map[string]any)
	return content, true, nil
}

// decodeNotingRepeats reads a value of a text that is known to be valid.
func decodeNotingRepeats(decoder *stdjson.Decoder) any {
	token, _ := decoder.Token()
	switch token {
	case stdjson.Delim('['):
		defer decoder.Token()
		items := []any{}
		for decoder.More() {
			items = append(items, decodeNotingRepeats(decoder))
		}
		return items
	case stdjson.Delim('{'):
		defer decoder.Token()
		object := map[string]any{}
		for decoder.More() {
			key, _ := decodeNotingRepeats(decoder).(string)
			if _, repeated := object[key]; repeated {
				object[repeatedKeys] = append(repeatedIn(object), key)
			}
			object[key] = decodeNotingRepeats(decoder)
		}
		return object
	}
	if number, ok := token.(stdjson.Number); ok {
		if whole, err := number.Int64(); err == nil {
			return whole
		}
	}
	return token
}

func repeatedIn(object map[string]any) reduce.Ignored {
	keys, _ := object[repeatedKeys].(reduce.Ignored)
	return keys
}

func repeatedWithin(value any) (keys []string) {
	switch v := value.(type) {
	case reduce.Ignored:
		return v
	case []any:
		for _, item := range v {
			keys = append(keys, repeatedWithin(item)...)
		}
	case map[string]any:
		for _, member := range v {
			keys = append(keys, repeatedWithin(member)...)
		}
	}
	return keys
}

// repeats are an object's repeated keys, at its top and below.
type repeats struct{ top, nested []string }

func (r repeats) any() bool { return len(r.top)+len(r.nested) > 0 }

// appendTo gives the keys twice again, without their values, in the JSON text of an object. They
// must follow its type, since a server reads the first of that, and precede the rest, of which it
// reads the last.
func (r repeats) appendTo(text []byte) []byte {
	if len(r.top) > 0 {
		object := objectRepeating(r.top)
		return append(append(text, ','), object[1:len(object)-1]...)
	}
	if len(r.nested) > 0 {
		return append(append(text, `,"":`...), objectRepeating(r.nested)...)
	}
	return text
}

// objectRepeating returns a JSON object that gives each of the keys twice.
func objectRepeating(keys []string) stdjson.RawMessage {
	keys = slices.Clone(keys)
	slices.Sort(keys)
	var members [][]byte
	for _, key := range slices.Compact(keys) {
		quoted, _ := stdjson.Marshal(key)
		member := append(quoted, ":null"...)
		members = append(members, member, member)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}
