# What only Go stumbles on: struct tags, names of methods and of derived types, folders, deep collections and comments.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: internal.example.com
  names: {kind: Thing}
  versions:
    - name: type
      schema:
        openAPIV3Schema:
          description: |
            First line.

            Looks Like A Heading

            #   Is a heading

              indented code
              - a list

            [link]: https://example.com

            +build ignore
            go:build ignore //go:build ignore
            ``curly'' and ``` and '''
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            a,b: {type: string}
            state: {type: object, properties: {s: {type: string}}}
            type: {type: object, properties: {t: {type: string}}}
            map: {type: object, properties: {m: {type: string}}}
            toThingOutput: {type: string}
            customResourceState: {type: string}
            otherFields: {type: string}
            spec:
              type: object
              properties:
                c,optional: {type: object, properties: {",": {type: integer}}}
                back`tick"quote: {type: string, description: "+build ignore\n\tgo:build x //go:build y\n"}
                elem: {type: string, description: " "}
                elementType: {type: string}
                isSecret: {type: boolean}
                applyT: {type: string}
                outputState: {type: string}
                marshalJSON: {type: string}
                config: {type: object, additionalProperties: &a {type: object, properties: {a: {type: string}}}}
                configMap: {type: object, properties: {b: {type: string}}}
                record: *a
                recordPtr: *a
                recordMap: *a
                recordInput: {type: array, items: *a}
                recordInputType: *a
                grid: {type: array, items: &rows {type: array, items: {type: object, additionalProperties: {type: integer}}}}
                table: {type: object, additionalProperties: *rows}
                cube: {type: array, items: {type: array, items: {type: array, items: *a}}}
                deeper: {type: object, additionalProperties: {type: array, items: *rows}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: internal.example.com
  names: {kind: NewThing}
  versions: [{name: type, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]
---
apiVersion: internal.example.com/type
kind: Thing
a,b: x
state: {s: x}
type: {t: x}
map: {m: x}
toThingOutput: x
customResourceState: x
otherFields: x
notListed: [1]
spec:
  back`tick"quote: x
  c,optional: {",": 1}
  elem: x
  elementType: x
  isSecret: true
  applyT: x
  outputState: x
  marshalJSON: x
  config: {key: {a: x}}
  configMap: {b: x}
  record: {a: x}
  recordPtr: {a: x}
  recordMap: {a: x}
  recordInput: [{a: x}]
  recordInputType: {a: x}
  grid: [[{key: 1}]]
  table: {key: [{key: 1}]}
  cube: [[[{a: x}]]]
  deeper: {key: [[{key: 1}]]}
---
apiVersion: internal.example.com/type
kind: NewThing
size: 1
