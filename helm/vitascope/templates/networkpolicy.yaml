{{- if .Values.networkPolicy.enabled }}
{{- range include "vitascope.deployed" . | fromYamlArray }}
{{- $id := list $ .name }}
{{- $hasGateway := include "vitascope.hasGateway" $id }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "vitascope.metadata" $id | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "vitascope.selector" $id | nindent 6 }}
  policyTypes: [Ingress]
  {{- /* Probes come from the pod's own node, which no policy shuts out. */}}
  {{- /* A rule with nobody under `from` would admit everyone. */}}
  {{- $hasCallers := and .port (or .callers (and .exposed $.Values.networkPolicy.callers)) }}
  {{- if or $hasCallers $hasGateway }}
  ingress:
    {{- if $hasCallers }}
    - ports:
        - port: {{ .portName }}
      from:
        {{- range .callers }}
        - podSelector:
            matchLabels:
              {{- include "vitascope.selector" (list $ .) | nindent 14 }}
        {{- end }}
        {{- if and .exposed $.Values.networkPolicy.callers }}
        {{- toYaml $.Values.networkPolicy.callers | nindent 8 }}
        {{- end }}
    {{- end }}
    {{- if $hasGateway }}
    - ports:
        - port: tools
        - port: mcp
      from:
        {{- toYaml $.Values.networkPolicy.agents | nindent 8 }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
