composition: composition.yaml
xrd: xrd.yaml
tests:
- name: a new network starts with what needs nothing
  xr: [xr.yaml, {spec: {tags: {team: billing}}}]
  expect:
    ready: false
    resources:
      vpc: {spec: {forProvider: {cidrBlock: 10.0.0.0/16, tags: {team: billing}}}}
      address: {}
    assert:
    - size(resources) == 2
    - xr.status.conditions.exists(c, c.type == 'Composed' && c.reason == 'Waiting')
    - warnings == []

- name: each part waits for the one before it
  xr: [xr.yaml, {spec: {zones: [a]}}]
  observed:
    vpc: {status: {atProvider: {id: vpc-1}}}
    subnet-public-a: {status: {atProvider: {id: subnet-1}}}
    routes-public: {status: {atProvider: {id: rtb-1}}}
    address: {status: {atProvider: {id: eipalloc-1}}}
  expect:
    resources:
      association-public-a: {spec: {forProvider: {subnetId: subnet-1, routeTableId: rtb-1}}}
    absent: [association-private-a, internet-route, nat]

- name: a network is wired with the ids of its parts
  xr: xr.yaml
  observed: observed.yaml
  expect:
    resources:
      subnet-public-b: {spec: {forProvider: {cidrBlock: 10.0.16.0/20, mapPublicIpOnLaunch: true}}}
      subnet-private-a: {spec: {forProvider: {cidrBlock: 10.0.128.0/20, mapPublicIpOnLaunch: false}}}
      nat: {spec: {forProvider: {allocationId: eipalloc-0c3, subnetId: subnet-01a}}}
    absent: [nat-route]
    status: {vpcId: vpc-0a1, privateSubnetIds: [subnet-02a, subnet-02b]}
    assert: ["warnings == []"]
    snapshot: snapshots/wired.yaml

- name: private subnets go out through the NAT gateway
  xr: xr.yaml
  observed: [observed.yaml, {nat: {status: {atProvider: {id: nat-1}}}}]
  expect:
    resources:
      nat-route: {spec: {forProvider: {region: eu-central-1, routeTableId: rtb-0d2, natGatewayId: nat-1}}}

- name: a network without NAT gives up its address
  xr: [xr.yaml, {spec: {natZone: null}}]
  observed: observed.yaml
  expect:
    absent: [address, nat, nat-route]
    assert:
    - deleted == ['address']
    - xr.status.conditions.exists(c, c.type == 'Composed' && c.status == 'True')

- name: dropping a zone moves no other subnet
  xr: [xr.yaml, {spec: {zones: [b], natZone: b}}]
  observed: observed.yaml
  expect:
    resources:
      subnet-public-b: {spec: {forProvider: {cidrBlock: 10.0.16.0/20}}}
    assert: ["deleted == ['subnet-private-a', 'subnet-public-a']"]
