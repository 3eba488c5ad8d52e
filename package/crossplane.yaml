apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-patchwork
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: A composition function that replaces function-patch-and-transform.
    meta.crossplane.io/readme: |
      Patchwork composes resources from templates, patches and transforms. It takes the input of
      function-patch-and-transform as it is: to switch, point a step's `functionRef` at Patchwork.
spec:
  crossplane:
    # The "-0" admits builds whose version has a suffix, such as v1.20.1-up.1.
    version: ">=v1.14.0-0"
  capabilities:
    - composition
