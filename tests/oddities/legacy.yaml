# A v1beta1 CRD with one schema for two versions, which prunes nothing.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Thing, listKind: Things}
  version: v1
  versions: [{name: v1, served: true}, {name: v1alpha1, served: false}]
  validation:
    openAPIV3Schema:
      properties:
        spec: {properties: {maxAge: {type: integer}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {maxAge: 1}
