# A private S3 bucket with versioning and expiry, and a ConfigMap that tells the team's apps where it is.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: storagebuckets.aws.platform.example.org
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: StorageBucket
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources

      patchSets:
      - name: region
        patches:
        - fromFieldPath: spec.location
          toFieldPath: spec.forProvider.region
          transforms:
          - type: map
            map:
              europe: eu-central-1
              america: us-east-2
              asia: ap-southeast-1

      resources:
      - name: bucket
        base:
          apiVersion: s3.aws.m.upbound.io/v1beta1
          kind: Bucket
          spec:
            forProvider:
              tags:
                managed-by: crossplane
        patches:
        - type: PatchSet
          patchSetName: region
        # Bucket names are global, so the namespace is part of the name.
        - type: CombineFromComposite
          combine:
            strategy: string
            variables:
            - fromFieldPath: metadata.namespace
            - fromFieldPath: metadata.name
            string:
              fmt: acme-%s-%s
          toFieldPath: metadata.annotations[crossplane.io/external-name]
        - fromFieldPath: spec.team
          toFieldPath: spec.forProvider.tags.team
          transforms:
          - type: string
            string:
              type: Convert
              convert: ToLower
        # The team's own tags are added, and cannot replace the two above.
        - fromFieldPath: spec.tags
          toFieldPath: spec.forProvider.tags
          policy:
            toFieldPath: MergeObjects
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.arn
          toFieldPath: status.arn
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.bucketRegionalDomainName
          toFieldPath: status.url
          transforms:
          - type: string
            string:
              type: Format
              fmt: https://%s

      - name: versioning
        base:
          apiVersion: s3.aws.m.upbound.io/v1beta1
          kind: BucketVersioning
          spec:
            forProvider:
              bucketSelector:
                matchControllerRef: true
        patches:
        - type: PatchSet
          patchSetName: region
        - fromFieldPath: spec.versioned
          toFieldPath: spec.forProvider.versioningConfiguration.status
          transforms:
          - type: map
            map:
              "true": Enabled
              "false": Suspended

      - name: expiry
        base:
          apiVersion: s3.aws.m.upbound.io/v1beta1
          kind: BucketLifecycleConfiguration
          spec:
            forProvider:
              bucketSelector:
                matchControllerRef: true
              rule:
              - id: expire
                status: Enabled
        patches:
        - type: PatchSet
          patchSetName: region
        - fromFieldPath: spec.retentionWeeks
          toFieldPath: spec.forProvider.rule[0].expiration[0].days
          transforms:
          - type: math
            math:
              type: Multiply
              multiply: 7

      - name: settings
        base:
          apiVersion: v1
          kind: ConfigMap
        patches:
        - fromFieldPath: metadata.name
          toFieldPath: metadata.name
          transforms:
          - type: string
            string:
              type: Format
              fmt: "%s-bucket"
        - fromFieldPath: spec.retentionWeeks
          toFieldPath: data.RETENTION
          transforms:
          - type: string
            string:
              type: Format
              fmt: "%d weeks"
        - fromFieldPath: status.url
          toFieldPath: data.BUCKET_URL
          policy:
            fromFieldPath: Required   # so the URL stays if the bucket's status is away
        readinessChecks:
        - type: NonEmpty
          fieldPath: data.BUCKET_URL
