{{- $id := list . "store" }}
{{- $wanted := pick .Values.store.sqlite "size" "storageClass" }}
{{- if or .Values.store.postgres.existingSecret .Values.store.sqlite.existingClaim }}
{{- /* A claim that is no longer used stays in the release as it was, or Helm 3 cannot roll back to it. */}}
{{- $kept := lookup "v1" "PersistentVolumeClaim" .Release.Namespace (include "vitascope.name" $id) }}
{{- $wanted = dig "metadata" "annotations" "vitascope/claim" "{}" $kept | fromJson }}
{{- end }}
{{- with $wanted }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "vitascope.metadata" $id | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
    vitascope/claim: {{ toJson . | quote }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .size }}
{{- end }}
