# Lets a cluster store kverdict.dev/v1 Recommendations. It accepts whatever kverdict accepts, so
# quantities, which may be strings or any number, and times are checked when they are read.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recommendations.kverdict.dev
spec:
  group: kverdict.dev
  scope: Namespaced
  names:
    kind: Recommendation
    listKind: RecommendationList
    plural: recommendations
    singular: recommendation
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Kind, type: string, jsonPath: .spec.targetRef.kind}
        - {name: Workload, type: string, jsonPath: .spec.targetRef.name}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Recommended CPU and memory for one workload, and the history of its changes.
          type: object
          # kverdict passes over keys beside spec, such as a recommender's status.
          x-kubernetes-preserve-unknown-fields: true
          required: [spec]
          properties:
            spec:
              type: object
              required: [targetRef]
              properties:
                targetRef:
                  description: The workload, in the same namespace.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [kind, name]
                  properties:
                    apiVersion: {type: string}
                    kind:
                      type: string
                      enum: [Deployment, StatefulSet, DaemonSet, Job, CronJob, Rollout]
                    name: {type: string, minLength: 1}
                containers:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, minLength: 1}
                      requests:
                        description: The recommended cpu and memory requests, each above 0.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        description: The recommended cpu and memory limits, each above 0.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      removeCpuLimit:
                        description: Whether the recommendation is to have no CPU limit.
                        type: boolean
                      original:
                        description: The values from before any automation.
                        type: object
                        properties:
                          requests: {type: object, x-kubernetes-preserve-unknown-fields: true}
                          limits: {type: object, x-kubernetes-preserve-unknown-fields: true}
                      observed:
                        type: object
                        properties:
                          usage:
                            description: The cpu and memory in use, as a mean over the pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          cpuThrottledPercent:
                            description: The share of CPU periods that were throttled.
                            type: number
                            minimum: 0
                            maximum: 100
                          cpuLimitRemovedAt:
                            description: When the CPU limit was removed, in RFC 3339.
                            type: string
                observed:
                  type: object
                  properties:
                    monthlyWasteUSD:
                      description: What the unused resources cost, in US dollars a month.
                      type: number
                      minimum: 0
                    resiliencyRisk:
                      description: How much the current values endanger the workload.
                      type: string
                      enum: [None, Low, Medium, High]
                    changes:
                      description: Earlier changes to the workload's resources.
                      type: array
                      items:
                        type: object
                        required: [time, container, resource, direction]
                        properties:
                          time:
                            description: When the change was made, in RFC 3339.
                            type: string
                          container: {type: string, minLength: 1}
                          resource:
                            type: string
                            enum: [cpuRequest, cpuLimit, memoryRequest, memoryLimit]
                          direction:
                            type: string
                            enum: [Increase, Decrease]
