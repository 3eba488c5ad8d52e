# For the Crossplane CLI, which calls a running `patchwork serve --insecure`. `patchwork render` needs no such file.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-patchwork
  annotations:
    render.crossplane.io/runtime: Development
    render.crossplane.io/runtime-development-target: 127.0.0.1:9443
spec:
  package: registry.example.org/platform/function-patchwork:v0.2.0
