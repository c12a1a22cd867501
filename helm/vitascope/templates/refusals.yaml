{{- /* Renders nothing, or fails. */}}
{{- range list "store" "autoscaling" "access" "nightly" "keys" }}
{{- $_ := include (printf "vitascope.refuse.%s" .) $ }}
{{- end }}
