{{- range include "vitascope.deployed" . | fromYamlArray }}
{{- if gt (int .mostReplicas) 1 }}
{{- $id := list $ .name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "vitascope.metadata" $id | nindent 2 }}
spec:
  {{- /* Unlike minAvailable, this lets a node drain when only one replica is left. */}}
  maxUnavailable: {{ .settings.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "vitascope.selector" $id | nindent 6 }}
{{- end }}
{{- end }}
