# An empty string or a bare `=` in an enum, YAML 1.1 booleans, and an enum on an array.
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
                match: {type: string, enum: ["", =, "!=", 'say "hi"', null]}
                switch: {type: string, enum: [on, off, no, 1.10], default: no}
                on: {type: boolean, default: yes}
                verbs: {type: array, enum: [get, list], items: {type: string}}
                level: {type: integer, enum: [1, 2, 2]}
---
apiVersion: odd.example.com/v1
kind: Thing
spec: {match: "=", switch: "no", "on": true, verbs: [get], level: 2}
