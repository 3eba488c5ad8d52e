apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: sites.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: Site
    plural: sites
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
            required: [image]
            properties:
              image:
                description: An image in the cluster's registry.
                type: string
              replicas:
                type: integer
                minimum: 1
              env:
                description: The container's environment variables.
                type: object
                additionalProperties:
                  type: string
