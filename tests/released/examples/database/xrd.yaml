apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: databases.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: Database
    plural: databases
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
            required: [network, stage]
            properties:
              network:
                description: The name of a Network in this namespace.
                type: string
              stage:
                description: Chooses the machine, and how long backups are kept.
                type: string
                enum: [staging, production]
              storageGiB:
                type: integer
                minimum: 20
                default: 20
              replicas:
                description: How many read replicas there are.
                type: integer
                minimum: 0
                maximum: 5
                default: 0
          status:
            type: object
            properties:
              host:
                type: string
