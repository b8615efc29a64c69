# Keywords as names.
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
                from: {type: string}
                class: {type: string}
                lambda: {type: string}
                import: {type: string}
                None: {type: string}
                exec: {type: string}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {from: a, class: b, lambda: c, import: d, None: e, exec: f}
