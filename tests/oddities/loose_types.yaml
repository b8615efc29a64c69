# Int-or-string as a bare anyOf, no type at all, arrays of arrays, and a union with a list.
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
            spec:
              type: object
              properties:
                port: {anyOf: [{type: integer}, {type: string}]}
                anything: {description: No type.}
                untyped: {properties: {maxAge: {type: integer}}}
                grid: {type: array, items: {type: array, items: {type: object, properties: {cellName: {type: string}}}}}
                oneOrMany:
                  oneOf:
                    - {type: string}
                    - {type: array, items: {type: object, properties: {hostName: {type: string}}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {port: http, anything: [{keep_me: 1}], untyped: {maxAge: 1}, grid: [[{cellName: a}]], oneOrMany: [{hostName: a}]}
