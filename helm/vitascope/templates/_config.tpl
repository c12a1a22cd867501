{{/* What the chart's ConfigMaps and Secret hold. Pods carry a checksum of those that they read. */}}

{{/* A file is parsed and written anew, so that a key in one of its comments is left behind. */}}
{{- define "vitascope.modelsFile" -}}
{{- with .Values.models }}
{{- if kindIs "string" . }}{{ fromYaml . | toYaml }}{{ else }}{{ toYaml . }}{{ end }}
{{- end }}
{{- end }}

{{- define "vitascope.domainFiles" -}}
{{- $files := dict }}
{{- range $name, $source := .Values.domains }}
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
