{{/* What the chart's ConfigMaps and Secret hold. Pods carry a checksum of those that they read. */}}

{{/* A file is parsed and written anew, so that a key in one of its comments is left behind. */}}
{{- define "vitascope.givenModels" -}}
{{- with .Values.models }}
{{- if kindIs "string" . }}{{ fromYaml . | toYaml }}{{ else }}{{ toYaml . }}{{ end }}
{{- end }}
{{- end }}

{{/* Those, and an entry for each of the judge's students. */}}
{{- define "vitascope.modelsFile" -}}
{{- $file := include "vitascope.givenModels" . | fromYaml }}
{{- range .Values.judge.students }}
{{- $entry := dict "name" .name "model" (printf "local:%s" (include "vitascope.studentFolder" .)) }}
{{- $others := kindIs "slice" $file.models | ternary $file.models list }}
{{- $_ := set $file "models" (append $others $entry) }}
{{- end }}
{{- with $file }}{{ toYaml . }}{{ end }}
{{- end }}

{{- define "vitascope.studentFolder" -}}
/etc/vitascope/students/{{ .name }}
{{- end }}

{{- define "vitascope.pythonFiles" -}}
{{- $files := dict }}
{{- range $name, $source := . }}
{{- $_ := set $files (printf "%s.py" $name) $source }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/* In base64. It is drawn once and remembered, so that every template sees the same one. */}}
{{- define "vitascope.generatedToken" -}}
{{- if not .Values.token.generated }}
{{- $stored := lookup "v1" "Secret" .Release.Namespace (include "vitascope.tokenSecret" .) }}
{{- $token := dig "data" "token" (randAlphaNum 48 | b64enc) $stored }}
{{- $_ := set .Values.token "generated" $token }}
{{- end }}
{{- .Values.token.generated }}
{{- end }}
