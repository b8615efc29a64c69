# Eighteen levels, and type names past 210 characters.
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
                deepest:
                  type: object
                  properties:
                    nestedLevel:
                      type: object
                      properties:
                        nestedLevel:
                          type: object
                          properties:
                            nestedLevel:
                              type: object
                              properties:
                                nestedLevel:
                                  type: object
                                  properties:
                                    nestedLevel:
                                      type: object
                                      properties:
                                        nestedLevel:
                                          type: object
                                          properties:
                                            nestedLevel:
                                              type: object
                                              properties:
                                                nestedLevel:
                                                  type: object
                                                  properties:
                                                    nestedLevel:
                                                      type: object
                                                      properties:
                                                        nestedLevel:
                                                          type: object
                                                          properties:
                                                            nestedLevel:
                                                              type: object
                                                              properties:
                                                                nestedLevel:
                                                                  type: object
                                                                  properties:
                                                                    nestedLevel:
                                                                      type: object
                                                                      properties:
                                                                        nestedLevel:
                                                                          type: object
                                                                          properties:
                                                                            nestedLevel:
                                                                              type: object
                                                                              properties:
                                                                                nestedLevel:
                                                                                  type: object
                                                                                  properties:
                                                                                    nestedLevel:
                                                                                      type: object
                                                                                      properties:
                                                                                        nestedLevel:
                                                                                          type: string
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {deepest: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: {nestedLevel: end}}}}}}}}}}}}}}}}}}}
