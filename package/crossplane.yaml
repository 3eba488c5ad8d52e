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
  capabilities:
    - composition
