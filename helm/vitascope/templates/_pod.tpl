{{/* Takes (list ROOT NAME), and gives a pod template: the component's parts, put together. */}}
{{- define "vitascope.pod" -}}
{{- $root := first . }}
{{- $component := include "vitascope.component" . | fromYaml }}
{{- $settings := $component.settings }}
{{- $context := dict "root" $root "Values" $root.Values "component" $component "settings" $settings }}
{{- $all := dict "args" $component.args "env" list "envFrom" list "ports" list "volumes" list "checksums" list }}
{{- $container := dict }}
{{- range $name := append $component.parts "scratch" }}
  {{- $part := include (printf "vitascope.part.%s" $name) $context | fromYaml }}
  {{- with $part.Error }}{{ fail (printf "the part %s is not YAML: %s" $name .) }}{{ end }}
  {{- $container = merge $container ($part.container | default dict) }}
  {{- range $key, $items := omit $part "container" }}
    {{- $_ := set $all $key (concat (get $all $key) ($items | default list)) }}
  {{- end }}
{{- end }}
{{- include "vitascope.refuse.volumes" (list $component $all.volumes) }}
{{- $preStop := and $component.port (int $settings.preStopSeconds) | default 0 }}
{{- $annotations := deepCopy ($settings.podAnnotations | default dict) }}
{{- range $all.checksums }}
  {{- $_ := set $annotations (printf "checksum/%s" .name) .sum }}
{{- end -}}
metadata:
  labels:
    {{- merge (include "vitascope.selector" . | fromYaml) ($settings.podLabels | default dict) | toYaml | nindent 4 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- if $component.deployed }}
  {{- /* The process needs a moment after its grace, to store what it cut off and flush traces. */}}
  terminationGracePeriodSeconds: {{ add $preStop $settings.graceSeconds 15 }}
  {{- else }}
  restartPolicy: Never
  {{- end }}
  automountServiceAccountToken: false
  {{- /* A Service named vitascope-* would otherwise set VITASCOPE_* variables. */}}
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
    {{- with $settings.podSecurityContext }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- with $root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- /* Always written: if it is only left out, the API server keeps the account it had before. */}}
  serviceAccountName: {{ $settings.serviceAccountName | default "default" | quote }}
  {{- range $key, $value := pick $settings "nodeSelector" "tolerations" "affinity" }}
  {{- if $value }}
  {{- dict $key $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  containers:
    - name: {{ $component.name }}
      {{- with $root.Values.image }}
      image: {{ printf "%s:%s" .repository (.tag | default $root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ .pullPolicy }}
      {{- end }}
      {{- if $preStop }}
      {{- /* The image may have no shell, and Kubernetes has a sleep of its own only from 1.30. */}}
      lifecycle:
        preStop:
          exec:
            command: [python, -c, "import time; time.sleep({{ $preStop }})"]
      {{- end }}
      command: [vitascope]
      {{- $_ := set $all "env" (concat $all.env ($settings.env | default list)) }}
      {{- $_ = set $all "args" (concat $all.args ($settings.extraArgs | default list)) }}
      {{- $_ = set $all "resources" $settings.resources }}
      {{- range $key, $value := merge $container (omit $all "volumes" "checksums") }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      volumeMounts:
        {{- range $all.volumes }}
        - name: {{ .name }}
          mountPath: {{ .at }}
          {{- with .subPath }}
          subPath: {{ quote . }}
          {{- end }}
          readOnly: {{ not .writable }}
        {{- end }}
        {{- with $settings.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    {{- $listed := dict }}
    {{- range $all.volumes }}
    {{- if not (hasKey $listed .name) }}
    {{- $_ := set $listed .name true }}
    - name: {{ .name }}
      {{- toYaml .source | nindent 6 }}
    {{- end }}
    {{- end }}
    {{- with $settings.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
