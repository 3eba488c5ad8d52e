composition: composition.yaml
xrd: xrd.yaml
tests:
- name: a new database starts in its network
  xr: xr.yaml
  required: required.yaml
  expect:
    resources:
      subnets: {spec: {forProvider: {region: eu-central-1, subnetIds: [subnet-02a, subnet-02b]}}}
      firewall: {spec: {forProvider: {vpcId: vpc-0a1}}}
    absent: [ingress, primary, replica-0]
    assert: ["size(resources) == 2", "warnings == []"]

- name: production is large, and in several zones
  xr: xr.yaml
  required: required.yaml
  observed: observed.yaml
  expect:
    resources:
      primary: {spec: {forProvider: {instanceClass: db.r7g.large, backupRetentionPeriod: 30, multiAz: true}}}
      replica-0: {spec: {forProvider: {instanceClass: db.r7g.large, replicateSourceDb: billing-ledger}}}
    assert: ["warnings == []"]
    snapshot: snapshots/production.yaml

- name: staging is small
  xr: [xr.yaml, {spec: {stage: staging}}]
  required: required.yaml
  observed: observed.yaml
  expect:
    resources:
      primary: {spec: {forProvider: {instanceClass: db.t4g.small, backupRetentionPeriod: 1, multiAz: false}}}
      replica-0: {spec: {forProvider: {instanceClass: db.t4g.small}}}

- name: a database publishes its URL
  xr: xr.yaml
  required: required.yaml
  observed:
    subnets: {status: {atProvider: {id: subnets-1}}}
    firewall: {status: {atProvider: {id: sg-1}}}
    primary: {status: {atProvider: {address: db.example.org, port: 5432}}}
  connectionDetails:
    primary: {password: swordfish}
  expect:
    status: {host: db.example.org}
    absent: [replica-0]
    assert:
    - >-
      string(base64.decode(resources['ledger-connection-secret'].data.url))
      == 'postgres://app:swordfish@db.example.org:5432/app'
