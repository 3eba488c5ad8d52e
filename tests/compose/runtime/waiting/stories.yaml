# A story has a pipeline of inputs, the specs that its XR goes through, the resources that the first spec makes, and any
# objects that it requires. A provider gives each resource a status.id, and status.zones: [a, b].
.parts:
- &net {name: net, base: {apiVersion: test.org/v1, kind: Net, spec: {forProvider: {size: 16}}}}
- &net-to-environment
  <<: *net
  patches:
  - {type: ToEnvironmentFieldPath, fromFieldPath: status.zones, toFieldPath: net.zones}
  - {type: ToEnvironmentFieldPath, fromFieldPath: status.id, toFieldPath: net.id}
- &disk {apiVersion: test.org/v1, kind: Disk, spec: {forProvider: {zone: "${item}"}}}
- &disks-of-spec {name: disk, forEach: {items: xr.spec.zones}, template: *disk}
- &disks-of-net {name: disk, forEach: {items: resources.net.status.zones}, template: *disk}
- &backups
  name: backup
  forEach: {items: resources.disk}
  allowDeletion: true
  template: {apiVersion: test.org/v1, kind: Backup, spec: {disk: "${item.value.status.id}"}}
- &gate {name: gate, template: {apiVersion: test.org/v1, kind: Gate, spec: {rules: [{from: "${resources.net.status.id}"}]}}}
- &append {fromFieldPath: spec.more, toFieldPath: spec, policy: {toFieldPath: ForceMergeObjectsAppendArrays}}
- &rules [{more: {rules: [{from: office}]}}, {more: {rules: [{from: home}, {from: lab}]}}]
- &zones [{zones: [a, b]}, {zones: [a, b, c]}, {zones: [c, a]}]
- &needs-team [{name: team, apiVersion: test.org/v1, kind: Team, matchName: web}]
- &team [{apiVersion: test.org/v1, kind: Team, metadata: {name: web}, site: east, token: hunter2, zones: [a, b]}]

chain:
  pipeline:
  - resources:
    - name: host
      dependsOn: [disk]
      template: {apiVersion: test.org/v1, kind: Host, spec: {disks: "${xr.spec.zones.map(z, resources.disk[z].status.id)}"}}
    - <<: *disks-of-spec
      patches: [{type: FromExpression, expression: resources.net.status.id, toFieldPath: spec.net}]
    - *net
  specs: *zones
  makes: [net, disk-a, disk-b, host]

loop over a loop:
  pipeline: [{resources: [*disks-of-spec, *backups]}]
  specs: *zones
  makes: [disk-a, disk-b, backup-a, backup-b]

loop over a status:
  pipeline: [{resources: [*net, *disks-of-net]}]
  specs: [{}]
  makes: [net, disk-a, disk-b]

a later step makes the loop's kind:
  pipeline:
  - resources: [{name: org, base: {apiVersion: test.org/v1, kind: Org}}, {<<: *net, dependsOn: [org]}, *disks-of-net]
  - resources: [{name: scratch, base: {apiVersion: test.org/v1, kind: Disk, spec: {size: 1}}}]
  specs: [{}]
  makes: [org, net, disk-a, disk-b, scratch]

optional loop over the XR's status:
  pipeline:
  - resources: [*net, {name: disk, forEach: {items: "xr.status.?zones"}, template: *disk}]
    status: {zones: "${resources.net.status.zones}"}
  specs: [{}]
  makes: [net, disk-a, disk-b]

optional loop over the environment:
  pipeline:
  - resources: [*net-to-environment]
  - resources: [{name: disk, forEach: {items: "environment.?net.zones"}, template: *disk}]
  specs: [{}]
  makes: [net, disk-a, disk-b]

a wait crosses steps in the environment:
  pipeline:
  - required: *needs-team
    environment:
      patches: [{fromFieldPath: metadata.name, toFieldPath: site, transforms: [{type: cel, cel: value + required.team.site}]}]
    resources: [*net]
  - resources:
    - name: alias
      base: {apiVersion: test.org/v1, kind: Alias}
      patches: [{type: FromEnvironmentFieldPath, fromFieldPath: site, toFieldPath: spec.site}]
  objects: *team
  specs: [{}]
  makes: [net, alias]

a later step appends to a kept list:
  pipeline:
  - resources: [*net, *gate]
  - resources: [{name: gate, patches: [*append]}]
  specs: *rules
  makes: [net, gate]

a kept map has only what was applied:
  pipeline:
  - resources: [*net, {name: nested, template: {apiVersion: test.org/v1, kind: XNested, spec: "${{'net': resources.net.status.id}}"}}]
  specs: [{}]
  makes: [net, nested]

a name from a required object:
  pipeline:
  - required: *needs-team
    resources: [*disks-of-spec, {<<: *net, resourceName: "net-${required.team.site}"}]
  objects: *team
  specs: *zones
  makes: [disk-a, disk-b, net-east]

three loops deep:
  pipeline:
  - resources:
    - name: vault
      forEach: {items: resources.backup}
      allowDeletion: true
      dependsOn: [backup]
      template: {apiVersion: test.org/v1, kind: Vault, spec: {of: "${item.value.status.id}", all: "${size(resources.disk)}"}}
    - *backups
    - *disks-of-spec
  specs: *zones
  makes: [disk-a, disk-b, backup-a, backup-b, vault-a, vault-b]

a mutation edits the items of a kept list, and a later step appends to it:
  pipeline:
  - resources: [*net, *gate]
    mutations: [{match: {kind: Gate}, fieldPath: "spec.rules[*].logged", value: true}]
  - resources: [{name: gate, patches: [*append]}]
    mutations: [{match: {kind: Gate}, fieldPath: "spec.rules[*].logged", value: true}]
  specs: *rules
  makes: [net, gate]

two later steps append to a resource that is kept whole:
  pipeline:
  - resources: [*net, *disks-of-net]
  - resources: [{name: disk-a, patches: [*append]}]
  - resources: [{name: disk, forEach: {items: [a, b]}, patches: [{<<: *append, transforms: [{type: cel, cel: "{'rules': [{'from': item}]}"}]}]}]
  specs: *rules
  makes: [net, disk-a, disk-b]

a later step replaces a kept list and appends to it:
  pipeline:
  - resources: [*net, *gate]
  - resources: [{name: gate, patches: [{type: FromExpression, expression: "[{'from': 'all'}]", toFieldPath: spec.rules}, *append]}]
  specs: *rules
  makes: [net, gate]

an appended value waits:
  pipeline:
  - resources: [*net-to-environment, *gate]
  - resources:
    - name: gate
      patches:
      - {type: FromExpression, expression: "[{'from': environment.net.id + '-peer'}]", toFieldPath: spec.rules, policy: {toFieldPath: MergeObjectsAppendArrays}}
      - *append
  specs: *rules
  makes: [net, gate]

the environment passes through three steps:
  pipeline:
  - resources: [*net-to-environment]
  - resources: [{name: disk, forEach: {items: environment.net.zones}, allowDeletion: true, template: *disk, patches: [{type: ToEnvironmentFieldPath, fromFieldPath: status.id, toFieldPath: last, condition: "item == 'b'"}]}]
  - resources: [{name: host, template: {apiVersion: test.org/v1, kind: Host, spec: {disk: "${environment.last}", net: "${environment.net.id}"}}}]
  specs: [{}]
  makes: [net, disk-a, disk-b, host]

a patch fills the status that a loop reads:
  pipeline:
  - resources:
    - {name: disk, forEach: {items: xr.status.zones}, allowDeletion: true, template: *disk}
    - *backups
    - {<<: *net, patches: [{type: ToCompositeFieldPath, fromFieldPath: status.zones, toFieldPath: status.zones}]}
  specs: [{}]
  makes: [net, disk-a, disk-b, backup-a, backup-b]

a wait passes through a variable and merge:
  pipeline:
  - variables: [{name: both, expression: "merge({'size': 1}, resources.net.status)"}]
    resources: [*net, {name: host, template: {apiVersion: test.org/v1, kind: Host, spec: {net: "${variables.both.id}"}}}]
  specs: [{}]
  makes: [net, host]

a policy step waits:
  pipeline:
  - resources: [*disks-of-spec, *backups]
  - required: *needs-team
    mutations: [{fieldPath: "metadata.labels[site]", value: "${required.team.site}"}]
  objects: *team
  specs: *zones
  makes: [disk-a, disk-b, backup-a, backup-b]

a step's condition waits:
  pipeline:
  - resources: [*net-to-environment]
  - condition: environment.net.id != ''
    resources: [*disks-of-spec, *backups, {name: net, patches: [{fromFieldPath: metadata.name, toFieldPath: spec.owner, condition: "false"}]}]
    status: {disks: "${size(resources.disk)}"}
  specs: *zones
  makes: [net, disk-a, disk-b, backup-a, backup-b]

a later step orders an earlier step's resources:
  pipeline:
  - resources: [*disks-of-spec, *backups]
  - resources: [*net, {name: disk, forEach: {items: xr.spec.zones}, dependsOn: [net], patches: [{type: FromExpression, expression: resources.net.status.id, toFieldPath: spec.net}]}]
  specs: *zones
  makes: [net, disk-a, disk-b, backup-a, backup-b]

secrets and connection details:
  pipeline:
  - required: *needs-team
    resources:
    - {name: login, template: {apiVersion: v1, kind: Secret, stringData: {user: web, token: "${required.team.token}"}}}
    - name: disk
      forEach: {items: required.team.zones}
      template: *disk
      connectionDetails: [{name: disk, type: FromFieldPath, fromFieldPath: status.id}]
  - resources: [{<<: *net, connectionDetails: [{name: net, type: FromFieldPath, fromFieldPath: status.id}]}]
  objects: *team
  specs: [{crossplane: {}}]
  makes: [login, disk-a, disk-b, net, app-connection-secret]

a later step's protected loop waits:
  pipeline:
  - resources: [*net-to-environment]
    mutations: [{fieldPath: spec.early, value: true}]
  - resources: [{name: disk, forEach: {items: environment.net.zones}, protect: true, template: *disk}, *backups]
  - resources: [{name: disk-a, patches: [*append]}]
  specs: *rules
  makes: [net, disk-a, disk-b, backup-a, backup-b]

two loops of one kind wait for different things:
  pipeline:
  - required: *needs-team
    resources:
    - *net
    - *disks-of-net
    - {name: disk-spare, forEach: {items: required.team.zones}, resourceName: "${item}-spare", template: *disk}
    - {name: extra, condition: "'c' in xr.spec.zones", base: {apiVersion: test.org/v1, kind: Disk}}
  objects: *team
  specs: *zones
  makes: [net, disk-a, disk-b, a-spare, b-spare]

what reads an optional loop does not take it for empty:
  pipeline:
  - resources:
    - *backups
    - *net
    - {name: disk, forEach: {items: "xr.status.?zones"}, template: *disk}
    - {name: host, template: {apiVersion: test.org/v1, kind: Host, spec: {disks: "${resources.disk.map(z, z)}"}}}
    status: {zones: "${resources.net.status.zones}"}
  specs: [{}]
  makes: [net, disk-a, disk-b, backup-a, backup-b, host]

required patches pass a value through the status:
  pipeline:
  - resources: [{<<: *net, patches: [{type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: status.net}]}]
  - environment:
      patches: [{fromFieldPath: status.net, toFieldPath: net, policy: {fromFieldPath: Required}}]
    resources:
    - name: host
      base: {apiVersion: test.org/v1, kind: Host}
      patches:
      - {fromFieldPath: status.net, toFieldPath: "spec.nets[0]", policy: {fromFieldPath: Required}}
      - {type: FromEnvironmentFieldPath, fromFieldPath: net, toFieldPath: spec.net}
  specs: [{}]
  makes: [net, host]
