# Top-level fields with the names of what every resource has.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Thing}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            urn: {type: string}
            opts: {type: string}
            get: {type: string}
            id: {type: string}
            args: {type: string}
            resourceName: {type: string}
---
apiVersion: odd.example.com/v1
kind: Thing
urn: a
opts: b
get: c
id: d
args: e
resourceName: f
