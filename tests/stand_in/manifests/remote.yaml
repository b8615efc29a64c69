apiVersion: v1
kind: ConfigMap
metadata:
  name: remote-file
data:
  keep_me: a
