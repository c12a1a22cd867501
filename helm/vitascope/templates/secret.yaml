{{- if not .Values.token.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "vitascope.metadata" (list . "token") | nindent 2 }}
type: Opaque
data:
  token: {{ include "vitascope.generatedToken" . | quote }}
{{- end }}
