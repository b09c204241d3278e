{{/* Short enough for the longest ending that a StatefulSet's name gets. */}}
{{- define "millrace.name" -}}
{{- $ofRelease := ternary .Release.Name (print .Release.Name "-millrace") (contains "millrace" .Release.Name) -}}
{{- .Values.fullnameOverride | default $ofRelease | replace "." "-" | trunc 43 | trimSuffix "-" -}}
{{- end -}}

{{- define "millrace.secretName" -}}
{{- .Values.secretName | default (include "millrace.name" .) -}}
{{- end -}}

{{- define "millrace.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (ternary (include "millrace.name" .) "default" .Values.serviceAccount.create) -}}
{{- end -}}

{{/* The app that serves the API. */}}
{{- define "millrace.apiApp" -}}
{{- eq .Values.mode "standalone" | ternary "standalone" "config-api" -}}
{{- end -}}

{{/* Takes the root, and perhaps a component. Without one it selects every app, but none of the trial's servers. */}}
{{- define "millrace.selector" -}}
app.kubernetes.io/name: {{ .program | default "millrace" }}
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .component }}
app.kubernetes.io/component: {{ quote . }}
{{- end }}
{{- end -}}

{{/* Takes the same, and perhaps the name's `suffix`, further `labels` and `annotations`. */}}
{{- define "millrace.metadata" -}}
{{- $labels := include "millrace.selector" . | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/version" .root.Chart.AppVersion -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" .root.Release.Service -}}
{{- $_ := set $labels "helm.sh/chart" (print .root.Chart.Name "-" .root.Chart.Version | replace "+" "_") -}}
metadata:
  name: {{ .name | default (list (include "millrace.name" .root) .suffix | compact | join "-") | quote }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- merge $labels (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}
