apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-patchwork
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: >-
      A composition function that replaces function-patch-and-transform, function-go-templating,
      function-environment-configs and function-auto-ready.
    meta.crossplane.io/readme: |
      Patchwork composes resources from patches, expressions and Go templates. It takes the inputs of
      function-patch-and-transform, function-go-templating and function-environment-configs as they are: to switch,
      point a step's `functionRef` at Patchwork. A step of function-auto-ready also needs the input
      `{apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input}`.
spec:
  crossplane:
    # The "-0" admits builds whose version has a suffix, such as v1.20.1-up.1.
    version: ">=v1.14.0-0"
  capabilities:
    - composition
