{{- range include "vitascope.deployed" . | fromYamlArray }}
{{- if .port }}
{{- $id := list $ .name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "vitascope.metadata" $id | nindent 2 }}
  {{- with (.settings.service).annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ (.settings.service).type | default "ClusterIP" }}
  {{- if .headless }}
  {{- /* One cluster address would pin each caller's single connection to one pod. */}}
  clusterIP: None
  {{- end }}
  selector:
    {{- include "vitascope.selector" $id | nindent 4 }}
  ports:
    - name: {{ .portName }}
      port: {{ .port }}
      targetPort: {{ .portName }}
{{- end }}
{{- end }}
