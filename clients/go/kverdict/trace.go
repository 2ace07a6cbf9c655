package kverdict

import (
	"context"
	"slices"
	"strings"

	pb "kverdict.dev/clients/go/kverdictv1"
)

// DecidedByAttribute is the key of the span attribute that [WithSpanAttributes] sets.
const DecidedByAttribute = "kverdict.decided_by"

// WithSpanAttributes has set called after every answer, with the caller's context, to put the
// deciding rule on the caller's span. Several rules, as of a dump or of a workload's restrictions,
// are sorted and joined by commas. This module needs no tracing library for it:
//
//	kverdict.WithSpanAttributes(func(ctx context.Context, key, value string) {
//		trace.SpanFromContext(ctx).SetAttributes(attribute.String(key, value))
//	})
func WithSpanAttributes(set func(ctx context.Context, key, value string)) Option {
	return func(s *settings) { s.setAttribute = set }
}

// annotate takes a typed response, or results.
func (c *Client) annotate(ctx context.Context, answer any) {
	if c.setAttribute == nil {
		return
	}
	if rules := appendRules(nil, answer); len(rules) > 0 {
		slices.Sort(rules)
		c.setAttribute(ctx, DecidedByAttribute, strings.Join(slices.Compact(rules), ","))
	}
}

func appendRules(rules []string, answer any) []string {
	switch a := answer.(type) {
	case interface{ GetDecidedBy() string }:
		if a.GetDecidedBy() != "" {
			rules = append(rules, a.GetDecidedBy())
		}
	case *pb.ExplainRestrictionsResponse:
		for _, restriction := range a.GetRestrictions() {
			rules = append(rules, restriction.Rule)
		}
	case []Result:
		for _, result := range a {
			m := result.message
			for _, each := range []any{m.GetRemediation(), m.GetMcmReplicas(), m.GetMachinePhase(), m.GetRestrictions()} {
				rules = appendRules(rules, each)
			}
		}
	}
	return rules
}
