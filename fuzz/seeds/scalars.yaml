---
a: one
  two

  three # A comment.
'b': 'it''s
  folded'
"c": "x\n\"y\
  \ z \u00e9"
d: |-
  one

   two
e: >
  four
  five
f: |2-
    six
g:
- h: {}
  i: []
- - -1
---
j:
