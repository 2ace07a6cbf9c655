# The remediation gate of a Cluster API health check, from counts.
package gate

single := decide(input)

batch := [decide(request) | some request in input]

decide(request) := {
	"allowed": rule in {"no-targets", "within-limit"},
	"decidedBy": concat(".", ["remediation", rule]),
	"limit": limit.upper,
} if {
	counts := request.counts
	limit := bounds(request.policy, counts.total)
	rule := verdict(counts.total, counts.unhealthy + counts.pending, limit)
}

bounds(policy, total) := {"range": true, "lower": to_number(lower), "upper": to_number(upper)} if {
	[lower, upper] := split(trim(policy.unhealthyRange, "[]"), "-")
} else := {"upper": floor((to_number(trim_suffix(policy.maxUnhealthy, "%")) * total) / 100)} if {
	endswith(policy.maxUnhealthy, "%")
} else := {"upper": to_number(policy.maxUnhealthy)}

verdict(total, not_healthy, limit) := "no-targets" if {
	total == 0
} else := "below-range" if {
	not_healthy < limit.lower
} else := "within-limit" if {
	not_healthy <= limit.upper
} else := "above-range" if {
	limit.range
} else := "too-many-unhealthy"
