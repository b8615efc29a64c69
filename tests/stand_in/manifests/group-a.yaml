apiVersion: v1
kind: ConfigMap
metadata:
  name: group-a
  namespace: default
data:
  keep_me: a
