# A web application, its database and the password that they share, in one step.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: app
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: App
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef:
      name: function-patchwork
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources

      validations:
      - expression: xr.spec.replicas <= 3 || xr.spec.tier == 'gold'
        message: ${xr.spec.replicas} replicas need the gold tier

      variables:
      - {name: labels, expression: "{'app.kubernetes.io/name': xr.metadata.name}"}

      defaults:
      - template:
          metadata:
            labels: ${variables.labels}
      - match: {apiVersion: "*.aws.m.upbound.io/*"}
        template:
          spec:
            forProvider:
              region: ${xr.spec.region}
              tags: {team: "${xr.metadata.namespace}"}

      # The database cannot be deleted until the Deployment is gone.
      usages: true

      resources:
      - name: login
        protect: true
        template:
          apiVersion: v1
          kind: Secret
          metadata:
            name: ${xr.metadata.name}-login   # by a fixed name, it is found again after a restore
        generate:
          password: {length: 32}

      - name: db
        protect: true
        template:
          apiVersion: rds.aws.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              engine: postgres
              instanceClass: "${xr.spec.tier == 'gold' ? 'db.r7g.large' : 'db.t4g.small'}"
              multiAz: ${xr.spec.tier == 'gold'}
              allocatedStorage: 20
              dbName: app
              username: app
              passwordSecretRef:
                name: ${resources.login.metadata.name}
                key: password

      # Created once the database is ready, and ready when it is available.
      - name: web
        dependsOn: [db]
        template:
          apiVersion: apps/v1
          kind: Deployment
          spec:
            replicas: ${xr.spec.replicas}
            selector:
              matchLabels: ${variables.labels}
            template:
              metadata:
                labels: ${variables.labels}
              spec:
                containers:
                - name: web
                  image: ${xr.spec.image}
                  ports: [{name: http, containerPort: 8080}]
                  env:
                  - {name: PGHOST, value: "${resources.db.status.atProvider.address}"}
                  - {name: PGUSER, value: app}
                  - name: PGPASSWORD
                    valueFrom:
                      secretKeyRef:
                        name: ${resources.login.metadata.name}
                        key: password

      - name: service
        template:
          apiVersion: v1
          kind: Service
          metadata:
            name: ${xr.metadata.name}
          spec:
            selector: ${variables.labels}
            ports: [{name: http, port: 80, targetPort: http}]

      - name: ingress
        condition: has(xr.spec.host)
        template:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          spec:
            rules:
            - host: ${xr.spec.host}
              http:
                paths:
                - path: /
                  pathType: Prefix
                  backend:
                    service:
                      name: ${resources.service.metadata.name}
                      port: {name: http}

      status:
        url: http://${xr.spec.?host.orValue(xr.metadata.name + '.' + xr.metadata.namespace + '.svc')}

      statusConditions:
      - type: DatabaseReady
        status: resources.db.status.atProvider.status == 'available'
        reason: Provider
