apiVersion: v1
kind: Event
metadata: {name: skewed}
lastTimestamp: "2999-01-01T00:00:00Z"
