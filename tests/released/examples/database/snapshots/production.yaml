# A snapshot. `patchwork test --update` writes it.
resources:
  firewall:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: SecurityGroup
    metadata:
      annotations:
        crossplane.io/composition-resource-name: firewall
      labels:
        crossplane.io/composite: ledger
      name: ledger-3947276dc171
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        vpcId: vpc-0a1
  ingress:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: SecurityGroupIngressRule
    metadata:
      annotations:
        crossplane.io/composition-resource-name: ingress
      labels:
        crossplane.io/composite: ledger
      name: ledger-6b0bcee02b76
      namespace: billing
    spec:
      forProvider:
        cidrIpv4: 10.0.0.0/16
        fromPort: 5432
        ipProtocol: tcp
        region: eu-central-1
        securityGroupId: sg-0e5
        toPort: 5432
  ledger-connection-secret:
    apiVersion: v1
    data:
      password: (hidden, sha256 d1096477)
      url: (hidden, sha256 31509f9e)
    kind: Secret
    metadata:
      annotations:
        crossplane.io/composition-resource-name: ledger-connection-secret
      labels:
        crossplane.io/composite: ledger
      name: ledger-connection
      namespace: billing
    type: connection.crossplane.io/v1alpha1
  primary:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: Instance
    metadata:
      annotations:
        crossplane.io/composition-resource-name: primary
      labels:
        crossplane.io/composite: ledger
      name: ledger-2320c5dceb5b
      namespace: billing
    spec:
      forProvider:
        allocatedStorage: 20
        autoGeneratePassword: true
        backupRetentionPeriod: 30
        dbName: app
        dbSubnetGroupName: ledger-subnets
        engine: postgres
        identifier: billing-ledger
        instanceClass: db.r7g.large
        multiAz: true
        passwordSecretRef:
          key: password
          name: ledger-password
        region: eu-central-1
        username: app
        vpcSecurityGroupIds:
        - sg-0e5
      writeConnectionSecretToRef:
        name: ledger-primary
  replica-0:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: Instance
    metadata:
      annotations:
        crossplane.io/composition-resource-name: replica-0
        patchwork.fn.crossplane.io/template: replica
      generateName: ledger-
      labels:
        crossplane.io/composite: ledger
      name: ledger-92b746d068fe
      namespace: billing
    spec:
      forProvider:
        identifier: billing-ledger-replica-0
        instanceClass: db.r7g.large
        region: eu-central-1
        replicateSourceDb: billing-ledger
        skipFinalSnapshot: true
  subnets:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: SubnetGroup
    metadata:
      annotations:
        crossplane.io/composition-resource-name: subnets
      labels:
        crossplane.io/composite: ledger
      name: ledger-ea3b21f15145
      namespace: billing
    spec:
      forProvider:
        region: eu-central-1
        subnetIds:
        - subnet-02a
        - subnet-02b
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Complete
    status: "True"
    type: Composed
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Unready resources: replica-0'
    reason: Creating
    status: "False"
    type: Ready
  host: (hidden, sha256 d5dec65e)
