# A version like v1-10-0, and groups whose first label is a keyword or starts with a digit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: cert-manager.example.com
  names: {kind: Thing}
  versions:
    - name: v1-10-0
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
  group: lambda.example.com
  names: {kind: Function}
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
  group: 3scale.example.com
  names: {kind: Product}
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
apiVersion: cert-manager.example.com/v1-10-0
kind: Thing
spec: {a: a}
---
apiVersion: lambda.example.com/v1
kind: Function
spec: {a: a}
