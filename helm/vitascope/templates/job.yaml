{{- /* SQLite needs no hook: the orchestrator migrates it as it starts. */}}
{{- if .Values.store.postgres.existingSecret }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "vitascope.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    {{- include "vitascope.pod" (list . "migrate") | nindent 4 }}
{{- end }}
