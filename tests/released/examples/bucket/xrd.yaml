apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: storagebuckets.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: StorageBucket
    plural: storagebuckets
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [location, team]
            properties:
              location:
                description: Where the data is kept.
                type: string
                enum: [europe, america, asia]
              team:
                description: The team that pays for the bucket.
                type: string
              versioned:
                description: Whether overwritten objects are kept.
                type: boolean
                default: true
              retentionWeeks:
                description: How long an object lives.
                type: integer
                minimum: 1
                default: 4
              tags:
                type: object
                additionalProperties:
                  type: string
          status:
            type: object
            properties:
              arn:
                type: string
              url:
                type: string
