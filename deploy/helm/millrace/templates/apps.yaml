{{- include "millrace.checks" . }}
{{- range $app := include "millrace.workloads" . | fromJsonArray }}
{{- $about := dict "root" $ "component" $app.name "suffix" $app.name }}
{{- $selector := include "millrace.selector" $about }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "millrace.metadata" $about }}
spec:
  replicas: {{ $app.replicas }}
  minReadySeconds: {{ $app.minReadySeconds | default 0 }}
  {{- /* The heir is ready before a pod hands over its work. */}}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $selector) ($app.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $app.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec: {{- include "millrace.podSpec" (dict "root" $ "app" $app) | nindent 6 }}
{{- if $app.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "millrace.metadata" $about }}
spec:
  maxUnavailable: {{ $app.disruptionBudget.maxUnavailable }}
  {{- /* While a server is down no pod is ready, and that must not hold up a node's drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
{{- if .Values.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "millrace.metadata" (dict "root" . "name" (include "millrace.serviceAccountName" .) "annotations" .Values.serviceAccount.annotations) }}
automountServiceAccountToken: false
{{- end }}
