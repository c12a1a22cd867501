{{- $maps := dict }}
{{- range list "domains" "rules" }}
{{- $_ := set $maps . (include "vitascope.pythonFiles" (get $.Values . | default dict) | fromJson) }}
{{- end }}
{{- with include "vitascope.modelsFile" . }}
{{- $_ := set $maps "models" (dict "models.yaml" .) }}
{{- end }}
{{- if .Values.nightly.enabled }}
{{- $_ := set $maps "tasks" .Values.nightly.taskFiles }}
{{- end }}
{{- range $name, $files := $maps }}
{{- if $files }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "vitascope.metadata" (list $ $name) | nindent 2 }}
data:
  {{- toYaml $files | nindent 2 }}
{{- end }}
{{- end }}
