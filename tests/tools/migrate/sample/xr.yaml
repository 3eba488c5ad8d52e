apiVersion: example.org/v1
kind: XStorage
metadata:
  name: shop
spec:
  tags:
    team: shop
