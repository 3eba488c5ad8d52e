composition: composition.yaml
xrd: xrd.yaml
tests:
- name: a new bucket is named, tagged and versioned
  xr: xr.yaml
  expect:
    ready: false
    resources:
      bucket:
        metadata:
          annotations: {crossplane.io/external-name: acme-billing-invoices}
        spec:
          forProvider:
            region: eu-central-1
            tags: {managed-by: crossplane, team: billing, cost-centre: "4711"}
      versioning:
        spec: {forProvider: {region: eu-central-1, versioningConfiguration: {status: Enabled}}}
      expiry:
        spec: {forProvider: {region: eu-central-1, rule: [{expiration: [{days: 364}]}]}}
    absent: [settings]

- name: a team cannot replace the platform's tags
  xr: [xr.yaml, {spec: {location: america, tags: {managed-by: me}}}]
  expect:
    resources:
      bucket: {spec: {forProvider: {region: us-east-2, tags: {managed-by: crossplane}}}}

- name: versioning can be suspended
  xr: [xr.yaml, {spec: {location: asia, versioned: false}}]
  expect:
    resources:
      versioning:
        spec: {forProvider: {region: ap-southeast-1, versioningConfiguration: {status: Suspended}}}

- name: the XR reports where the bucket is
  xr: xr.yaml
  observed:
    bucket: {status: {atProvider: {arn: "arn:aws:s3:::invoices", bucketRegionalDomainName: invoices.example.org}}}
  expect:
    status: {arn: "arn:aws:s3:::invoices", url: "https://invoices.example.org"}

- name: it is ready once apps can find the bucket
  xr: [xr.yaml, {status: {url: "https://invoices.example.org"}}]
  observed:
    bucket: &ready {status: {conditions: [{type: Ready, status: "True"}]}}
    versioning: *ready
    expiry: *ready
    settings: {}
  expect:
    ready: true
    resources:
      settings:
        metadata: {name: invoices-bucket}
        data: {RETENTION: 52 weeks, BUCKET_URL: "https://invoices.example.org"}

- name: an unknown location is refused
  xr: [xr.yaml, {spec: {location: mars}}]
  expect: {fatal: '"mars" is not in the map'}
