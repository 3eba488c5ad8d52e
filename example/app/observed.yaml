# The app, once it runs.
apiVersion: v1
kind: Secret
metadata:
  name: shop-login
  namespace: retail
  annotations:
    crossplane.io/composition-resource-name: login
data:
  password: c3RvcmVk
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  name: shop-7d4c1
  namespace: retail
  annotations:
    crossplane.io/composition-resource-name: db
status:
  atProvider: {status: available, address: db.example.org}
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-5c1f7
  namespace: retail
  annotations:
    crossplane.io/composition-resource-name: web
spec:
  replicas: 2
status:
  replicas: 2
  updatedReplicas: 2
  availableReplicas: 2
  conditions:
  - {type: Available, status: "True"}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: retail
  annotations:
    crossplane.io/composition-resource-name: service
spec:
  type: ClusterIP
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-9b2e4
  namespace: retail
  annotations:
    crossplane.io/composition-resource-name: ingress
status:
  loadBalancer:
    ingress: [{ip: 192.0.2.1}]
