# Text that would end a docstring, or be read as an escape.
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
                escape: {type: string, description: 'Matches \N, \u12 and C:\new'}
                last: {type: string, description: 'Ends with a "quote"'}
                triple: {type: string, description: 'Has """ and */ inside', default: '"""'}
                control: {type: string, description: "A NUL \0, a return \r and an override \u202e."}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {escape: a, last: b, triple: c, control: d}
