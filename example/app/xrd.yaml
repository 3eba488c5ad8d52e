apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: apps.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: App
    plural: apps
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
            required: [image, region]
            properties:
              image:
                type: string
              region:
                description: Where the database runs.
                type: string
              replicas:
                type: integer
                minimum: 1
                default: 2
              tier:
                description: The gold tier has a larger database in several zones, and may run more than 3 replicas.
                type: string
                enum: [basic, gold]
                default: basic
              host:
                description: A public host name. Without one, the app is reached only from inside the cluster.
                type: string
          status:
            type: object
            properties:
              url:
                type: string
