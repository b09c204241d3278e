{{/* A list of the apps to run, each with its `name` and its block of values merged over the defaults. */}}
{{- define "millrace.workloads" -}}
{{- $apps := list -}}
{{- if eq .Values.mode "standalone" -}}
  {{- $apps = list (dict "name" "standalone" "args" (list "start") "block" .Values.standalone) -}}
{{- else -}}
  {{- range list "configApi" "cdcPublisher" "listenerManager" "workerManager" -}}
    {{- $apps = append $apps (dict "name" (kebabcase .) "block" (get $.Values .)) -}}
  {{- end -}}
  {{- range .Values.connectors -}}
    {{- $apps = append $apps (dict "name" (print .name "-connector") "block" .) -}}
  {{- end -}}
{{- end -}}

{{- $workloads := list -}}
{{- range $apps -}}
  {{- $block := deepCopy (.block | default dict) -}}
  {{- $workload := mergeOverwrite (dict "image" (deepCopy $.Values.image)) (deepCopy $.Values.defaults) $block -}}
  {{- range list "env" "envFrom" "volumes" "volumeMounts" -}}
    {{- $_ := set $workload . (concat (get $.Values.defaults . | default list) (get $block . | default list)) -}}
  {{- end -}}
  {{- with $block.image -}}
    {{- /* The shared digest would win over the tag of an app's own image. */ -}}
    {{- if or .repository .tag }}{{ $_ := set $workload.image "digest" .digest }}{{ end -}}
  {{- end -}}
  {{- if not (or $block.command (hasKey $block "args")) -}}
    {{- $_ := set $workload "args" (.args | default (list .name)) -}}
  {{- end -}}
  {{- $workloads = append $workloads (set $workload "name" .name) -}}
{{- end -}}
{{- toJson $workloads -}}
{{- end -}}

{{/* Half of the memory limit in `resources`, in MiB. The rest is for rows, which are kept outside the heap. */}}
{{- define "millrace.heapMib" -}}
{{- with dig "limits" "memory" "" (. | default dict) -}}
{{- $unit := regexFind "[A-Za-z]+$" . -}}
{{- $bytes := get (dict "Mi" 1048576 "Gi" 1073741824 "M" 1000000 "G" 1000000000) $unit -}}
{{- div (mulf (trimSuffix $unit .) $bytes | int64) 2097152 -}}
{{- end -}}
{{- end -}}
