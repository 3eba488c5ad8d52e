# Four steps that would need four functions. One Patchwork serves them all, and tells them apart by their inputs.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: site
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Site
  mode: Pipeline
  pipeline:
  - step: environment
    functionRef: {name: function-patchwork}   # was function-environment-configs
    input:
      apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
      kind: Input
      spec:
        environmentConfigs:
        - ref: {name: cluster}

  - step: deployment
    functionRef: {name: function-patchwork}   # was function-go-templating
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $xr := .observed.composite.resource }}
          {{- $environment := index .context "apiextensions.crossplane.io/environment" }}
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            annotations:
              {{ setResourceNameAnnotation "deployment" }}
          spec:
            replicas: {{ $xr.spec.replicas | default 1 }}
            selector:
              matchLabels: {site: {{ $xr.metadata.name | quote }}}
            template:
              metadata:
                labels: {site: {{ $xr.metadata.name | quote }}}
              spec:
                containers:
                - name: site
                  image: {{ printf "%s/%s" $environment.registry $xr.spec.image | quote }}
                  {{- with $xr.spec.env }}
                  env:
                  {{- range $name, $value := . }}
                  - {name: {{ quote $name }}, value: {{ quote $value }}}
                  {{- end }}
                  {{- end }}

  - step: service
    functionRef: {name: function-patchwork}   # was function-patch-and-transform
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: service
        base:
          apiVersion: v1
          kind: Service
          spec:
            ports: [{port: 80, targetPort: 8080}]
        patches:
        - {fromFieldPath: metadata.name, toFieldPath: spec.selector.site}

  - step: ready
    functionRef: {name: function-patchwork}   # was function-auto-ready, which needed no input
    input: {apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input}
