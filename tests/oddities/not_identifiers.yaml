# Names that are no identifiers.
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
                -XX: {type: string}
                error-retry: {type: string}
                3d: {type: string}
                $ref: {type: string}
                "*": {type: string}
                größe: {type: string}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {-XX: a, error-retry: b, 3d: c, $ref: d, "*": e, größe: f}
