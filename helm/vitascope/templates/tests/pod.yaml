{{- $id := list . "test" }}
{{- $pod := include "vitascope.pod" $id | fromYaml }}
{{- /* It stays after it has passed, so that `helm test --logs` can read it. */}}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" }}
{{- $metadata := include "vitascope.metadata" $id | fromYaml }}
apiVersion: v1
kind: Pod
{{ merge (dict "metadata" (merge $metadata (dict "annotations" $hook))) $pod | toYaml }}
