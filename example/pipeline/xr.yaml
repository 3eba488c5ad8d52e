apiVersion: platform.example.org/v1alpha1
kind: Site
metadata:
  name: docs
  namespace: web
spec:
  image: docs:1.4
  replicas: 2
  env:
    THEME: dark
