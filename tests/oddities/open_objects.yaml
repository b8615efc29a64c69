# Objects that keep unknown fields, an embedded resource, and a map of objects.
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
                config:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    retryPolicy: {type: object, properties: {maxTries: {type: integer}}}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  properties: {data: {type: object, additionalProperties: {type: string}}}
                routes: {type: object, additionalProperties: {type: object, properties: {maxAge: {type: integer}}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec:
  config: {retryPolicy: {maxTries: 3}, notListed: {keep_me: 1}}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: a}, data: {some_key: b}}
  routes: {someRoute: {maxAge: 1}}
