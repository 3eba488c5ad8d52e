# The cluster a minute after the XR was created: the bucket is up, and its versioning is still on the way.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: invoices-7c1f04b9e2aa
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: acme-billing-invoices
spec:
  forProvider:
    region: eu-central-1
status:
  atProvider:
    arn: arn:aws:s3:::acme-billing-invoices
    bucketRegionalDomainName: acme-billing-invoices.s3.eu-central-1.amazonaws.com
  conditions:
  - type: Ready
    status: "True"
    reason: Available
    lastTransitionTime: "2026-03-02T09:15:40Z"
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  name: invoices-52d8e6a0b713
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: versioning
spec:
  forProvider:
    region: eu-central-1
status:
  conditions:
  - type: Ready
    status: "False"
    reason: Creating
    lastTransitionTime: "2026-03-02T09:15:42Z"
