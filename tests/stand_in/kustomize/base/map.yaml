apiVersion: v1
kind: ConfigMap
metadata:
  name: kustomized
data:
  keep_me: a
