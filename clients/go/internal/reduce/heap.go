package reduce

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This is FILTER_HEAP_FLAGS. It must give what src/objects/parse/reducer.cc and
// src/values/sizing/jvm.cc do.

var (
	heapKeys     = []string{"env", "command", "args"}
	jvmVariables = []string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTS", "_JAVA_OPTIONS"}
	heapFlag     = regexp.MustCompile(`^(-Xms|-XX:InitialHeapSize=|-Xmx|-XX:MaxHeapSize=)([0-9]+)([kmgtKMGT]?)$`)
	reference    = regexp.MustCompile(`\$(?:\$\(|\([\w.-]+\)|\{\w+\}|\w+)?`)
)

const (
	maxWordBytes = 40 // Longer text cannot be part of a flag.
	maxHeapBytes = 1 << 53
)

// ScrubAnywhere cuts every environment and command line within a copy down to its heap flags, and
// drops every last-applied annotation. It is for a server that does not say where it reads them.
func ScrubAnywhere(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			ScrubAnywhere(item)
		}
	case map[string]any:
		delete(v, lastApplied)
		// A label that is named "env" is no list.
		if slices.ContainsFunc(heapKeys, func(key string) bool { _, isList := v[key].([]any); return isList }) {
			keepHeapFlags(v)
		}
		for _, member := range v {
			ScrubAnywhere(member)
		}
	}
}

// variables holds the expanded values of a container's environment so far.
type variables map[string]string

// keepHeapFlags changes container. Every item keeps its place, so that errors name the right one.
func keepHeapFlags(container map[string]any) {
	defined, kept := variables{}, map[string]bool{}
	for _, key := range heapKeys {
		value, found := container[key]
		items, isList := value.([]any)
		if found && !isList {
			container[key] = defined.flagsOf(value)
		}
		for i, item := range items {
			if key == "env" {
				items[i] = defined.define(item, kept)
			} else {
				items[i] = defined.flagsOf(item)
			}
		}
	}
}

// define returns {} unless the variable has heap flags, overrides one that was kept, or is a JVM's
// own and malformed.
func (v variables) define(item any, kept map[string]bool) map[string]any {
	variable, _ := item.(map[string]any)
	name, _ := variable["name"].(string)
	value, hasValue := variable["value"]
	text, isText := value.(string)
	expanded := v.expand(text)
	flags := heapFlagsIn(expanded)
	if v[name] = expanded; len(expanded) > maxWordBytes {
		v[name] = " " + flags + " "
	}
	malformed := hasValue && !isText && slices.Contains(jvmVariables, name)
	if name == "" || flags == "" && !malformed && !kept[name] {
		return map[string]any{}
	}
	kept[name] = true
	if malformed {
		return map[string]any{"name": name, "value": v.flagsOf(value)}
	}
	return map[string]any{"name": name, "value": flags}
}

// flagsOf leaves what is no string its type, for the server to refuse.
func (v variables) flagsOf(word any) any {
	switch w := word.(type) {
	case string:
		return heapFlagsIn(v.expand(w))
	case []any:
		return []any{}
	case map[string]any:
		return map[string]any{}
	}
	return word
}

// expand does as the kubelet does with $(NAME), and a shell with $NAME and ${NAME}. What is unknown
// stays a "$", which no size has.
func (v variables) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "$(){}")
		if value, found := v[name]; found && name != "" {
			return value
		}
		return "$"
	})
}

// heapFlagsIn returns the last initial and the last maximum size in text.
func heapFlagsIn(text string) string {
	if !strings.Contains(text, "-X") {
		return ""
	}
	var initial, maximum string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\v\f\r\"';", r) }) {
		switch parts := heapFlag.FindStringSubmatch(word); {
		case parts == nil:
		case parts[1] == "-Xms" || parts[1] == "-XX:InitialHeapSize=":
			initial = "-Xms" + shortSize(parts[2], parts[3])
		default:
			maximum = "-Xmx" + shortSize(parts[2], parts[3])
		}
	}
	return strings.TrimSpace(initial + " " + maximum)
}

func shortSize(digits, unit string) string {
	if len(digits)+len(unit) <= maxWordBytes {
		return digits + unit
	}
	shift := 0
	if unit != "" {
		shift = 10 * (1 + strings.Index("kmgt", strings.ToLower(unit)))
	}
	var count int64
	for _, digit := range digits {
		count = min(count*10+int64(digit-'0'), maxHeapBytes>>shift)
	}
	return strconv.FormatInt(count<<shift, 10)
}
