# PostgreSQL in the private subnets of a Network, with optional read replicas and a URL for apps to connect to.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: databases.aws.platform.example.org
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Database
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources

      required:
      - name: network
        apiVersion: platform.example.org/v1alpha1
        kind: Network
        matchName: ${xr.spec.network}

      environment:
        environmentConfigs:
        - type: Selector
          selector:
            matchLabels:
            - key: stage
              valueFromFieldPath: spec.stage

      variables:
      - name: region
        expression: required.network.spec.region

      resources:
      - name: subnets
        template:
          apiVersion: rds.aws.m.upbound.io/v1beta1
          kind: SubnetGroup
          spec:
            forProvider:
              region: ${variables.region}
              subnetIds: ${required.network.status.privateSubnetIds}

      - name: firewall
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: SecurityGroup
          spec:
            forProvider:
              region: ${variables.region}
              vpcId: ${required.network.status.vpcId}

      - name: ingress
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: SecurityGroupIngressRule
          spec:
            forProvider:
              region: ${variables.region}
              securityGroupId: ${resources.firewall.status.atProvider.id}
              cidrIpv4: ${required.network.spec.cidr}
              ipProtocol: tcp
              fromPort: 5432
              toPort: 5432

      - name: primary
        template:
          apiVersion: rds.aws.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              region: ${variables.region}
              identifier: ${xr.metadata.namespace}-${xr.metadata.name}
              engine: postgres
              instanceClass: ${environment.database.instanceClass}
              allocatedStorage: ${xr.spec.storageGiB}
              backupRetentionPeriod: ${environment.database.backupDays}
              multiAz: ${xr.spec.stage == 'production'}
              dbSubnetGroupName: ${resources.subnets.status.atProvider.id}
              vpcSecurityGroupIds:
              - ${resources.firewall.status.atProvider.id}
              dbName: app
              username: app
              autoGeneratePassword: true
              passwordSecretRef:
                name: ${xr.metadata.name}-password
                key: password
            writeConnectionSecretToRef:
              name: ${xr.metadata.name}-primary
        connectionDetails:
        - fromConnectionSecretKey: password
        # The provider's generated password has only letters and digits, so it needs no escaping.
        - name: url
          expression: |
            'postgres://app:%s@%s:%d/app'.format(
              [connection.password, self.status.atProvider.address, self.status.atProvider.port])

      - name: replica
        forEach:
          items: lists.range(xr.spec.replicas)
        dependsOn: [primary]
        template:
          apiVersion: rds.aws.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              region: ${variables.region}
              identifier: ${xr.metadata.namespace}-${xr.metadata.name}-replica-${item}
              replicateSourceDb: ${xr.metadata.namespace}-${xr.metadata.name}
              instanceClass: ${environment.database.instanceClass}
              skipFinalSnapshot: true

      status:
        host: ${resources.primary.status.atProvider.address}
