# The same label, version and kind in two groups. A third group has no clash, and keeps the short name.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: compute.cloud.example.com
  names: {kind: Disk}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                a: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: compute.cloud.m.example.com
  names: {kind: Disk}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                b: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: compute.other.example.com
  names: {kind: Image}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                c: {type: string}
---
apiVersion: compute.cloud.example.com/v1
kind: Disk
spec: {a: a}
---
apiVersion: compute.cloud.m.example.com/v1
kind: Disk
spec: {b: b}
