# Names that would hide what the generated code needs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Provider}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                self: {type: string}
                keys: {type: string}
                items: {type: string}
                values: {type: string}
                property: {type: string}
                pulumi: {type: string}
                outputs: {type: string}
                id: {type: string}
                resourceName: {type: string}
                str: {type: string}
                locals: {type: string}
                int: {type: integer}
                last: {type: array, items: {type: integer}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Sequence}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                steps: {type: array, items: {type: string}}
---
apiVersion: odd.example.com/v1
kind: Provider
spec: {self: a, keys: b, items: c, values: d, property: e, pulumi: f, outputs: g, id: h, str: i, locals: j, int: 1, last: [2]}
---
apiVersion: odd.example.com/v1
kind: Sequence
spec: {steps: [a]}
