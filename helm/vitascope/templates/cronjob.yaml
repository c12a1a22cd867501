{{- if .Values.nightly.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "vitascope.metadata" (list . "nightly") | nindent 2 }}
spec:
  schedule: {{ quote .Values.nightly.schedule }}
  timeZone: {{ quote .Values.nightly.timeZone }}
  concurrencyPolicy: Forbid
  {{- /* A run that missed its time by more than this is skipped, and not paid for by day. */}}
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        {{- include "vitascope.pod" (list . "nightly") | nindent 8 }}
{{- end }}
