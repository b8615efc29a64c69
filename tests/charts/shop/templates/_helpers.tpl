{{- define "shop.image" -}}
{{ .repository }}:{{ .digest | default "latest" }}
{{- end }}
