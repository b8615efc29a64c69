# oneOf, anyOf, allOf and not mostly validate: the fields beside and inside them stay, and demand nothing.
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
                source:
                  type: object
                  properties: {url: {type: string}}
                  oneOf:
                    - required: [url]
                    - {required: [gitRef], properties: {gitRef: {type: string, enum: [main]}}}
                  not: {required: [url, gitRef]}
                both:
                  allOf:
                    - {type: object, required: [first], properties: {first: {type: string}}}
                    - {properties: {second: {type: integer}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {source: {gitRef: other}, both: {first: a, second: 1}}
