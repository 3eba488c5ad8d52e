composition: composition.yaml
xrd: xrd.yaml
tests:
- name: the platform fills in what the XR leaves out
  xr: xr.yaml
  expect:
    resources:
      bucket:
        metadata: {labels: {platform.example.org/team: billing}}
        spec: {forProvider: {region: eu-central-1, tags: {data-class: confidential}}}
      queue:
        metadata: {labels: {platform.example.org/team: billing}}
        spec: {forProvider: {region: eu-central-1, tags: {data-class: internal}}}

- name: an XR may ask for the EU
  xr: [xr.yaml, {spec: {region: eu-central-1}}]
  expect:
    assert:
    - resources.all(name, resources[name].spec.forProvider.region == 'eu-central-1')
    - warnings == []

- name: a bucket outside the EU is refused
  xr: [xr.yaml, {spec: {region: us-east-1}}]
  expect:
    fatal: 'resource "bucket": spec.forProvider.region must be "eu-central-1" (data must stay in the EU)'

- name: a queue outside the EU is refused
  xr: [xr.yaml, {spec: {region: us-east-1}}]
  expect:
    fatal: 'resource "queue": spec.forProvider.region must be "eu-central-1" (data must stay in the EU)'
