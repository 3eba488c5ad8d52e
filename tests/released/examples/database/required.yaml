# What else is in the cluster: the network, the settings of each stage, and the Secret that the provider wrote.
apiVersion: platform.example.org/v1alpha1
kind: Network
metadata:
  name: main
  namespace: billing
spec:
  region: eu-central-1
  cidr: 10.0.0.0/16
  zones: [a, b]
status:
  vpcId: vpc-0a1
  privateSubnetIds: [subnet-02a, subnet-02b]
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: staging
  labels:
    stage: staging
data:
  database: {instanceClass: db.t4g.small, backupDays: 1}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: production
  labels:
    stage: production
data:
  database: {instanceClass: db.r7g.large, backupDays: 30}
---
apiVersion: v1
kind: Secret
metadata:
  name: ledger-primary
  namespace: billing
data:
  password: ZXhhbXBsZQ==
