apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-patchwork
spec:
  # Where you pushed the package.
  package: registry.example.org/platform/function-patchwork:v0.2.0
  runtimeConfigRef:
    name: function-patchwork
