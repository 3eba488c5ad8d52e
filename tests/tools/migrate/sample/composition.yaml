apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: storage
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: XStorage
  resources:
    # One bucket for each team.
    - name: bucket
      base:
        apiVersion: s3.aws.upbound.io/v1beta1
        kind: Bucket
        metadata:
          name: bucket
        spec:
          forProvider:
            region: eu-west-1
            tags:
              managed: "true"
      patches:
        - fromFieldPath: spec.tags
          toFieldPath: spec.forProvider.tags
          policy:
            mergeOptions:
              keepMapValues: true
