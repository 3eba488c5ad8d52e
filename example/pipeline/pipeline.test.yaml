composition: composition.yaml
xrd: xrd.yaml
tests:
- name: a site runs from the cluster's registry
  xr: xr.yaml
  required: required.yaml
  expect:
    resources:
      deployment:
        spec:
          replicas: 2
          template:
            metadata: {labels: {site: docs}}
            spec:
              containers: [{image: "registry.example.org/docs:1.4", env: [{name: THEME, value: dark}]}]
      service: {spec: {selector: {site: docs}}}
    ready: false

- name: it is ready once its Deployment is available
  xr: xr.yaml
  required: required.yaml
  observed: observed.yaml
  expect: {ready: true}

- name: a site needs only an image
  xr: [xr.yaml, {spec: {replicas: null, env: null}}]
  required: required.yaml
  expect:
    resources:
      deployment: {spec: {replicas: 1, template: {spec: {containers: [{env: null}]}}}}

- name: the cluster must have its EnvironmentConfig
  xr: xr.yaml
  expect: {fatal: cluster}
