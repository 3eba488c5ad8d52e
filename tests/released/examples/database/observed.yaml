# The cluster ten minutes after the XR was created: the primary has just come up.
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  name: ledger-ea3b21f15145
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: subnets
status:
  atProvider:
    id: ledger-subnets
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: SecurityGroup
metadata:
  name: ledger-3947276dc171
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: firewall
status:
  atProvider:
    id: sg-0e5
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: SecurityGroupIngressRule
metadata:
  name: ledger-6b0bcee02b76
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: ingress
status:
  atProvider:
    id: sgr-0f6
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  name: ledger-2320c5dceb5b
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: primary
spec:
  writeConnectionSecretToRef:
    name: ledger-primary
status:
  atProvider:
    address: billing-ledger.rds.example.org
    port: 5432
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-03-02T09:15:40Z"}
