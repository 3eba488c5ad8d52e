apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: ledger
  namespace: billing
spec:
  network: main
  stage: production
  replicas: 1
