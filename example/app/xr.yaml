apiVersion: platform.example.org/v1alpha1
kind: App
metadata:
  name: shop
  namespace: retail
spec:
  image: registry.example.org/shop:2.1
  region: eu-north-1
  host: shop.example.org
