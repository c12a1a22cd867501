{{- range include "vitascope.deployed" . | fromYamlArray }}
{{- $id := list $ .name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "vitascope.metadata" $id | nindent 2 }}
spec:
  {{- if not .settings.autoscaling.enabled }}
  replicas: {{ int .settings.replicas }}
  {{- end }}
  minReadySeconds: {{ int .settings.minReadySeconds }}
  strategy:
    {{- if and (has "store" .parts) (not $.Values.store.postgres.existingSecret) }}
    {{- /* The old pod must let go of the SQLite file first. */}}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    {{- end }}
  selector:
    matchLabels:
      {{- include "vitascope.selector" $id | nindent 6 }}
  template:
    {{- include "vitascope.pod" $id | nindent 4 }}
{{- end }}
