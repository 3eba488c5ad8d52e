apiVersion: platform.example.org/v1alpha1
kind: Inbox
metadata:
  name: receipts
  namespace: billing
spec:
  team: billing
