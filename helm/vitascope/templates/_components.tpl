{{/* Takes (list ROOT NAME). Gives that entry of components.yaml, with its `settings` from values. */}}
{{- define "vitascope.component" -}}
{{- $root := first . }}
{{- $component := get ($root.Files.Get "components.yaml" | fromYaml) (last .) }}
{{- $defaults := $root.Values.defaults }}
{{- $own := get $root.Values ($component.values | default "") | default dict }}
{{- $settings := mergeOverwrite (deepCopy $defaults) (deepCopy $own) }}
{{- range list "env" "extraVolumes" "extraVolumeMounts" }}
{{- $_ := set $settings . (concat (get $defaults . | default list) (get $own . | default list)) }}
{{- end }}
{{- $most := ternary $settings.autoscaling.maxReplicas $settings.replicas $settings.autoscaling.enabled }}
{{- $_ := set $component "name" (last .) }}
{{- $_ = set $component "portName" ($component.portName | default "grpc") }}
{{- $_ = set $component "settings" $settings }}
{{- $_ = set $component "mostReplicas" $most }}
{{- toYaml $component }}
{{- end }}

{{/* A list of the components that have a Deployment with these values. */}}
{{- define "vitascope.deployed" -}}
{{- $deployed := list }}
{{- range $name, $entry := .Files.Get "components.yaml" | fromYaml }}
{{- if and $entry.deployed (or (ne $name "worker") $.Values.store.postgres.existingSecret) }}
{{- $deployed = append $deployed (include "vitascope.component" (list $ $name) | fromYaml) }}
{{- end }}
{{- end }}
{{- toYaml $deployed }}
{{- end }}

{{/* Takes (list ROOT NAME). Not empty if an agent may call its tools back at this component. */}}
{{- define "vitascope.hasGateway" -}}
{{- $values := (first .).Values }}
{{- $player := empty $values.store.postgres.existingSecret | ternary "orchestrator" "worker" }}
{{- if and $values.agent.toolGateway (eq (last .) $player) }}true{{ end }}
{{- end }}
