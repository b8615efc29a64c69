# Nested names that equal another one plus Patch, Args or Init, or that two paths share.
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
                patch: {type: object, required: [a], properties: {a: {type: string}}}
                args: {type: object, required: [b], properties: {b: {type: string}}}
                extra: {type: object, required: [c], properties: {c: {type: string}}}
                extraArgs: {type: object, required: [d], properties: {d: {type: string}}}
                tlsCert: {type: object, required: [e], properties: {e: {type: string}}}
                tls:
                  type: object
                  properties:
                    cert: {type: object, required: [f], properties: {f: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: odd.example.com
  names: {kind: Job}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            init: {type: object, required: [g], properties: {g: {type: string}}}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {patch: {a: a}, args: {b: b}, extra: {c: c}, extraArgs: {d: d}, tlsCert: {e: e}, tls: {cert: {f: f}}}
---
apiVersion: odd.example.com/v1
kind: Job
init: {g: g}
