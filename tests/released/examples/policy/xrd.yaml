apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: inboxes.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: Inbox
    plural: inboxes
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
            required: [team]
            properties:
              team:
                description: The team that pays for the inbox.
                type: string
              region:
                description: Where the data is kept. Left out, the platform chooses.
                type: string
