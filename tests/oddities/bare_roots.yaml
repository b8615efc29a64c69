# A root without spec or metadata, and one that keeps whatever it is given.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Flat}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          required: [metadata, driverName]
          properties:
            driverName: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Loose}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
apiVersion: odd.example.com/v1
kind: Flat
metadata: {name: a}
driverName: b
---
apiVersion: odd.example.com/v1
kind: Loose
spec: {any_thing: 1}
extraData: {andThis: 2}
