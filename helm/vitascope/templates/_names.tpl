{{/* At most 44 characters, which leaves room for "-nightly" in a CronJob's 52. */}}
{{- define "vitascope.fullname" -}}
{{- $name := .Release.Name }}
{{- if not (contains .Chart.Name $name) }}
{{- $name = printf "%s-%s" $name .Chart.Name }}
{{- end }}
{{- $name = .Values.fullnameOverride | default $name }}
{{- if gt (len $name) 44 }}
{{- /* The hash keeps apart long names that differ only at the end. */}}
{{- $name = printf "%s-%s" (trunc 35 $name | trimSuffix "-") (sha256sum $name | trunc 8) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The next four take (list ROOT NAME), where NAME is a component or another resource's suffix. */}}
{{- define "vitascope.name" -}}
{{ include "vitascope.fullname" (first .) }}-{{ last . }}
{{- end }}

{{- define "vitascope.selector" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "vitascope.metadata" -}}
{{- $root := first . -}}
name: {{ include "vitascope.name" . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "vitascope.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "vitascope.address" -}}
{{- $port := (include "vitascope.component" . | fromYaml).port -}}
{{ include "vitascope.name" . }}.{{ (first .).Release.Namespace }}.svc:{{ $port }}
{{- end }}

{{- define "vitascope.tokenSecret" -}}
{{ .Values.token.existingSecret | default (include "vitascope.name" (list . "token")) }}
{{- end }}

{{- define "vitascope.storeClaim" -}}
{{ .Values.store.sqlite.existingClaim | default (include "vitascope.name" (list . "store")) }}
{{- end }}
