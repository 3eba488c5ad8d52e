# A VPC with a public and a private subnet in each zone, and a NAT gateway if the XR asks for one.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: networks.aws.platform.example.org
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Network
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources

      variables:
      - name: vpcId
        expression: resources.vpc.status.atProvider.id
      - name: nat
        expression: has(xr.spec.natZone)
      # A subnet's CIDR comes from its zone's letter, not its position, so editing the list changes no other subnet.
      - name: subnets
        expression: |
          xr.spec.zones.map(zone, [
            {'tier': 'public', 'zone': zone, 'number': 'abcdef'.indexOf(zone)},
            {'tier': 'private', 'zone': zone, 'number': 'abcdef'.indexOf(zone) + 8}
          ]).flatten()

      resources:
      - name: vpc
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: VPC
          spec:
            forProvider:
              region: ${xr.spec.region}
              cidrBlock: ${xr.spec.cidr}
              enableDnsHostnames: true
              tags: ${xr.spec.?tags}

      - name: subnet
        forEach:
          items: variables.subnets
          key: item.tier + '-' + item.zone
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Subnet
          spec:
            forProvider:
              region: ${xr.spec.region}
              vpcId: ${variables.vpcId}
              availabilityZone: ${xr.spec.region}${item.zone}
              cidrBlock: ${cidrSubnet(xr.spec.cidr, 4, item.number)}
              mapPublicIpOnLaunch: ${item.tier == 'public'}

      - name: routes
        forEach:
          items: [public, private]
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: RouteTable
          spec:
            forProvider:
              region: ${xr.spec.region}
              vpcId: ${variables.vpcId}

      - name: association
        forEach:
          items: variables.subnets
          key: item.tier + '-' + item.zone
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: RouteTableAssociation
          spec:
            forProvider:
              region: ${xr.spec.region}
              subnetId: ${resources.subnet[item.tier + '-' + item.zone].status.atProvider.id}
              routeTableId: ${resources.routes[item.tier].status.atProvider.id}

      - name: gateway
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: InternetGateway
          spec:
            forProvider:
              region: ${xr.spec.region}
              vpcId: ${variables.vpcId}

      - name: internet-route
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Route
          spec:
            forProvider:
              region: ${xr.spec.region}
              routeTableId: ${resources.routes.public.status.atProvider.id}
              destinationCidrBlock: 0.0.0.0/0
              gatewayId: ${resources.gateway.status.atProvider.id}

      - name: address
        condition: variables.nat
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: EIP
          spec:
            forProvider:
              region: ${xr.spec.region}
              domain: vpc

      - name: nat
        condition: variables.nat
        # AWS refuses a NAT gateway until the VPC has an internet gateway, though none of its fields refers to one.
        dependsOn: [gateway]
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: NATGateway
          spec:
            forProvider:
              region: ${xr.spec.region}
              allocationId: ${resources.address.status.atProvider.id}
              subnetId: ${resources.subnet['public-' + xr.spec.natZone].status.atProvider.id}

      - name: nat-route
        condition: variables.nat
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Route
          spec:
            forProvider:
              region: ${xr.spec.region}
              routeTableId: ${resources.routes.private.status.atProvider.id}
              destinationCidrBlock: 0.0.0.0/0
              natGatewayId: ${resources.nat.status.atProvider.id}

      status:
        vpcId: ${variables.vpcId}
        privateSubnetIds: ${xr.spec.zones.map(zone, resources.subnet['private-' + zone].status.atProvider.id)}
