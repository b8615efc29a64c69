# Objects that repeat another, here through anchors and a merge key, also across kinds.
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
                cert: &secret
                  type: object
                  required: [name]
                  properties: {name: {type: string}}
                key: *secret
                token: {<<: *secret, description: A token.}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Other}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                secret: {type: object, required: [name], properties: {name: {type: string}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {cert: {name: a}, key: {name: b}, token: {name: c}}
