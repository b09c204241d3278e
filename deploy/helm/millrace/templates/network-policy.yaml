{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "millrace.metadata" (dict "root" $) }}
spec:
  podSelector:
    matchLabels: {{- include "millrace.selector" (dict "root" $) | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  {{- /* The apps never call each other. A rule with an empty `from` would admit everyone. */}}
  {{- with .metricsFrom }}
  ingress:
    - from: {{- toYaml . | nindent 8 }}
      ports: [{ port: 8420 }]
  {{- end }}
  {{- with .egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- if $.Values.trial.enabled }}
    - to:
        - podSelector:
            matchLabels: {{- include "millrace.selector" (dict "root" $ "program" "millrace-trial") | nindent 14 }}
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- with .apiFrom }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "millrace.metadata" (dict "root" $ "suffix" "api") }}
spec:
  podSelector:
    matchLabels: {{- include "millrace.selector" (dict "root" $ "component" (include "millrace.apiApp" $)) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{- toYaml . | nindent 8 }}
      ports: [{ port: 8420 }]
{{- end }}
{{- end }}
{{- end }}
