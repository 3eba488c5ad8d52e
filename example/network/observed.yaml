# The cluster two minutes after the XR was created: everything that the NAT gateway needs is ready.
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: VPC
metadata:
  name: main-26f8afe8d418
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: vpc
status:
  atProvider:
    id: vpc-0a1
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: InternetGateway
metadata:
  name: main-ec9f89bd0697
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: gateway
status:
  atProvider:
    id: igw-0b2
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: EIP
metadata:
  name: main-3947306583be
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: address
status:
  atProvider:
    id: eipalloc-0c3
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: RouteTable
metadata:
  name: main-1356c681cdfd
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: routes-public
    patchwork.fn.crossplane.io/template: routes
status:
  atProvider:
    id: rtb-0d1
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: main-9566b0b13697
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: subnet-public-a
    patchwork.fn.crossplane.io/template: subnet
status:
  atProvider:
    id: subnet-01a
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: main-fbb96cae8005
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: subnet-public-b
    patchwork.fn.crossplane.io/template: subnet
status:
  atProvider:
    id: subnet-01b
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: RouteTable
metadata:
  name: main-e777013022fc
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: routes-private
    patchwork.fn.crossplane.io/template: routes
status:
  atProvider:
    id: rtb-0d2
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: main-12ff1da85956
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: subnet-private-a
    patchwork.fn.crossplane.io/template: subnet
status:
  atProvider:
    id: subnet-02a
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: main-8cccb377f363
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: subnet-private-b
    patchwork.fn.crossplane.io/template: subnet
status:
  atProvider:
    id: subnet-02b
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
