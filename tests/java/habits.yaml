apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: builders.demo.example.com}
spec:
  group: demo.example.com
  names: {kind: Builder, plural: builders}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          limit: {type: integer, format: int64}
          spec:
            type: object
            required: [java]
            properties:
              bytes: {type: integer, format: int64}
              class: {type: string, description: 'A glob like */foo/* or a path C:\users\x, see <b> & @deprecated'}
              code: {type: integer, enum: [301, 302]}
              error-retry: {type: boolean}
              java: {type: string}
              narrow: {type: object, properties: {count: {type: integer}}}
              wide: {type: object, properties: {count: {type: integer, format: int64}}}
              port: {x-kubernetes-int-or-string: true}
              sizes: {type: array, items: {type: integer, format: int64}}
              tags: {type: array, items: {type: string}}
              uid: {type: integer, maximum: 4294967295}
