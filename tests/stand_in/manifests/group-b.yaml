apiVersion: v1
kind: ConfigMap
metadata:
  name: group-b
data:
  keep_me: a
