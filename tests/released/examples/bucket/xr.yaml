apiVersion: platform.example.org/v1alpha1
kind: StorageBucket
metadata:
  name: invoices
  namespace: billing
spec:
  location: europe
  team: Billing
  retentionWeeks: 52
  tags:
    cost-centre: "4711"
