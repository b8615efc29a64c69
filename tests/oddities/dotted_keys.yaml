# Keys with dots and slashes, as in labels and Java properties.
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
                app.kubernetes.io/name: {type: string}
                log.level: {type: string}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {app.kubernetes.io/name: a, log.level: b}
