apiVersion: v1
kind: Secret
metadata:
  name: token
  namespace: default
stringData:
  key: value
---
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: listed
    imagePullSecrets: [{name: registry}]
---
apiVersion: shop.example.com/v1
kind: Shelf
metadata:
  name: decoded
spec:
  maxLoad: 3
