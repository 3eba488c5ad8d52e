apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: networks.platform.example.org
spec:
  group: platform.example.org
  scope: Namespaced
  names:
    kind: Network
    plural: networks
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
            required: [region, zones]
            x-kubernetes-validations:
            - rule: "!has(self.natZone) || self.natZone in self.zones"
              message: natZone must be one of the zones
            properties:
              region:
                type: string
              cidr:
                description: The VPC's range. Each subnet takes a sixteenth.
                type: string
                default: 10.0.0.0/16
              zones:
                description: The letters of the availability zones.
                type: array
                minItems: 1
                maxItems: 6
                x-kubernetes-list-type: set
                items:
                  type: string
                  enum: [a, b, c, d, e, f]
              natZone:
                description: Which of the zones has a NAT gateway. Without one, private subnets have no way out.
                type: string
                enum: [a, b, c, d, e, f]
              tags:
                type: object
                additionalProperties:
                  type: string
          status:
            type: object
            properties:
              vpcId:
                type: string
              privateSubnetIds:
                type: array
                items:
                  type: string
