composition: composition.yaml
xrd: xrd.yaml
tests:
- name: the password is stored before anything uses it
  xr: xr.yaml
  expect:
    resources:
      login: {metadata: {name: shop-login, labels: {app.kubernetes.io/name: shop}}}
      service: {metadata: {name: shop}, spec: {selector: {app.kubernetes.io/name: shop}}}
    absent: [db, web, ingress]
    assert: ["size(base64.decode(resources.login.data.password)) == 32"]

- name: the Deployment waits for the database
  xr: xr.yaml
  observed:
    login: {data: {password: c3RvcmVk}}
    db: {status: {atProvider: {status: creating, address: db.example.org}}}
  expect:
    resources:
      login: {data: {password: c3RvcmVk}}
      db:
        spec:
          forProvider:
            region: eu-north-1
            tags: {team: retail}
            instanceClass: db.t4g.small
            multiAz: false
            passwordSecretRef: {name: shop-login}
    absent: [web]
    conditions: {DatabaseReady: "False"}

- name: a running app is ready, and holds on to its database
  xr: xr.yaml
  observed: observed.yaml
  expect:
    resources:
      web:
        spec:
          replicas: 2
          selector: {matchLabels: {app.kubernetes.io/name: shop}}
          template:
            metadata: {labels: {app.kubernetes.io/name: shop}}
            spec:
              containers:
              - image: registry.example.org/shop:2.1
                env:
                - {name: PGHOST, value: db.example.org}
                - {name: PGUSER}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: shop-login}}}
      ingress: {spec: {rules: [{host: shop.example.org, http: {paths: [{backend: {service: {name: shop}}}]}}]}}
      web-uses-db: {kind: Usage, spec: {by: {kind: Deployment}, of: {kind: Instance}}}
    status: {url: "http://shop.example.org"}
    ready: true
    conditions: {DatabaseReady: "True"}

- name: without a host there is no Ingress
  xr: [xr.yaml, {spec: {host: null}}]
  observed: {service: {}}
  expect:
    absent: [ingress]
    status: {url: "http://shop.retail.svc"}

- name: many replicas need the gold tier
  xr: [xr.yaml, {spec: {replicas: 5}}]
  expect: {fatal: 5 replicas need the gold tier}

- name: the gold tier has a larger database
  xr: [xr.yaml, {spec: {replicas: 5, tier: gold}}]
  observed: {login: {}}
  expect:
    resources:
      db: {spec: {forProvider: {instanceClass: db.r7g.large, multiAz: true}}}
