# Names that are equal in snake case.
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
                proxyURL: {type: string}
                proxyUrl: {type: string}
                mirror_percent: {type: string}
                mirrorPercent: {type: string}
                a-b: {type: string}
                a.b: {type: string}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {proxyURL: a, proxyUrl: b, mirror_percent: c, mirrorPercent: d, a-b: e, a.b: f}
