apiVersion: platform.example.org/v1alpha1
kind: Network
metadata:
  name: main
  namespace: billing
spec:
  region: eu-central-1
  zones: [a, b]
  natZone: a
