# The cluster a moment after the XR was created: the bucket is up, and the queue is not there yet.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: receipts-3e9a51c07d42
  namespace: billing
  annotations:
    crossplane.io/composition-resource-name: bucket
spec:
  forProvider:
    region: eu-central-1
status:
  conditions:
  - type: Ready
    status: "True"
    reason: Available
    lastTransitionTime: "2026-03-02T09:15:40Z"
