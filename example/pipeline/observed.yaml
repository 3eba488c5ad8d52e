# The site, once its pods run.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: docs-5c1f7
  namespace: web
  annotations:
    crossplane.io/composition-resource-name: deployment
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
  name: docs-9b2e4
  namespace: web
  annotations:
    crossplane.io/composition-resource-name: service
spec:
  type: ClusterIP
