apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  replicas: {{ .Values.replicaCount | quote }}
  image: {{ include "shop.image" .Values.image }}
  settings: {{ toJson .Values.settings | quote }}
  hosts: "{{ range .Values.hosts }}{{ .name }} {{ end }}"
  tolerations: {{ toJson .Values.tolerations | quote }}
