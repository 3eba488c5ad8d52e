# A bucket and a queue, then a step that enforces the platform's rules on both. That step works in any Composition.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: inboxes.aws.platform.example.org
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Inbox
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: bucket
        base:
          apiVersion: s3.aws.m.upbound.io/v1beta1
          kind: Bucket
          spec:
            forProvider:
              tags:
                data-class: confidential
        patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region

      - name: queue
        base:
          apiVersion: sqs.aws.m.upbound.io/v1beta1
          kind: Queue
          spec:
            forProvider:
              sqsManagedSseEnabled: true
        patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region

  - step: policy
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources
      mutations:
      # A rule: an XR that asks for another region is refused.
      - match:
          apiVersion: "*.aws*.upbound.io/*"
        fieldPath: spec.forProvider.region
        value: eu-central-1
        reason: data must stay in the EU

      # A default: the bucket keeps its own class.
      - match:
          apiVersion: "*.aws*.upbound.io/*"
        fieldPath: spec.forProvider.tags.data-class
        value: internal
        onConflict: Keep

      # A correction: another value would be replaced, with a warning.
      - fieldPath: metadata.labels[platform.example.org/team]
        value: ${xr.spec.team}
        reason: costs are reported by team
        onConflict: Override
