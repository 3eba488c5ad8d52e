# A snapshot. `patchwork test --update` writes it.
resources:
  address:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: EIP
    metadata:
      annotations:
        crossplane.io/composition-resource-name: address
      labels:
        crossplane.io/composite: main
      name: main-3947306583be
      namespace: billing
    spec:
      forProvider:
        domain: vpc
        region: eu-central-1
  association-private-a:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTableAssociation
    metadata:
      annotations:
        crossplane.io/composition-resource-name: association-private-a
        patchwork.fn.crossplane.io/template: association
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-d4a8852357ba
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        routeTableId: rtb-0d2
        subnetId: subnet-02a
  association-private-b:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTableAssociation
    metadata:
      annotations:
        crossplane.io/composition-resource-name: association-private-b
        patchwork.fn.crossplane.io/template: association
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-1dde98e85757
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        routeTableId: rtb-0d2
        subnetId: subnet-02b
  association-public-a:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTableAssociation
    metadata:
      annotations:
        crossplane.io/composition-resource-name: association-public-a
        patchwork.fn.crossplane.io/template: association
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-55b07bd4b436
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        routeTableId: rtb-0d1
        subnetId: subnet-01a
  association-public-b:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTableAssociation
    metadata:
      annotations:
        crossplane.io/composition-resource-name: association-public-b
        patchwork.fn.crossplane.io/template: association
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-855204ff5a93
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        routeTableId: rtb-0d1
        subnetId: subnet-01b
  gateway:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: InternetGateway
    metadata:
      annotations:
        crossplane.io/composition-resource-name: gateway
      labels:
        crossplane.io/composite: main
      name: main-ec9f89bd0697
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        vpcId: vpc-0a1
  internet-route:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Route
    metadata:
      annotations:
        crossplane.io/composition-resource-name: internet-route
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-be897f2f7755
      namespace: billing
    spec:
      forProvider:
        destinationCidrBlock: 0.0.0.0/0
        gatewayId: igw-0b2
        region: eu-central-1
        routeTableId: rtb-0d1
  nat:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: NATGateway
    metadata:
      annotations:
        crossplane.io/composition-resource-name: nat
      generateName: main-
      labels:
        crossplane.io/composite: main
      name: main-9e9a674bdbf3
      namespace: billing
    spec:
      forProvider:
        allocationId: eipalloc-0c3
        region: eu-central-1
        subnetId: subnet-01a
  routes-private:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTable
    metadata:
      annotations:
        crossplane.io/composition-resource-name: routes-private
        patchwork.fn.crossplane.io/template: routes
      labels:
        crossplane.io/composite: main
      name: main-e777013022fc
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        vpcId: vpc-0a1
  routes-public:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: RouteTable
    metadata:
      annotations:
        crossplane.io/composition-resource-name: routes-public
        patchwork.fn.crossplane.io/template: routes
      labels:
        crossplane.io/composite: main
      name: main-1356c681cdfd
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        vpcId: vpc-0a1
  subnet-private-a:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    metadata:
      annotations:
        crossplane.io/composition-resource-name: subnet-private-a
        patchwork.fn.crossplane.io/template: subnet
      labels:
        crossplane.io/composite: main
      name: main-12ff1da85956
      namespace: billing
    spec:
      forProvider:
        availabilityZone: eu-central-1a
        cidrBlock: 10.0.128.0/20
        mapPublicIpOnLaunch: false
        region: eu-central-1
        vpcId: vpc-0a1
  subnet-private-b:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    metadata:
      annotations:
        crossplane.io/composition-resource-name: subnet-private-b
        patchwork.fn.crossplane.io/template: subnet
      labels:
        crossplane.io/composite: main
      name: main-8cccb377f363
      namespace: billing
    spec:
      forProvider:
        availabilityZone: eu-central-1b
        cidrBlock: 10.0.144.0/20
        mapPublicIpOnLaunch: false
        region: eu-central-1
        vpcId: vpc-0a1
  subnet-public-a:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    metadata:
      annotations:
        crossplane.io/composition-resource-name: subnet-public-a
        patchwork.fn.crossplane.io/template: subnet
      labels:
        crossplane.io/composite: main
      name: main-9566b0b13697
      namespace: billing
    spec:
      forProvider:
        availabilityZone: eu-central-1a
        cidrBlock: 10.0.0.0/20
        mapPublicIpOnLaunch: true
        region: eu-central-1
        vpcId: vpc-0a1
  subnet-public-b:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    metadata:
      annotations:
        crossplane.io/composition-resource-name: subnet-public-b
        patchwork.fn.crossplane.io/template: subnet
      labels:
        crossplane.io/composite: main
      name: main-fbb96cae8005
      namespace: billing
    spec:
      forProvider:
        availabilityZone: eu-central-1b
        cidrBlock: 10.0.16.0/20
        mapPublicIpOnLaunch: true
        region: eu-central-1
        vpcId: vpc-0a1
  vpc:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: VPC
    metadata:
      annotations:
        crossplane.io/composition-resource-name: vpc
      labels:
        crossplane.io/composite: main
      name: main-26f8afe8d418
      namespace: billing
    spec:
      forProvider:
        cidrBlock: 10.0.0.0/16
        enableDnsHostnames: true
        region: eu-central-1
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: '"nat-route" waits for resources.nat'
    reason: Waiting
    status: "False"
    type: Composed
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Creating
    status: "False"
    type: Ready
  privateSubnetIds:
  - subnet-02a
  - subnet-02b
  vpcId: vpc-0a1
