{{- $metrics := dict "root" . "component" "metrics" "suffix" "metrics" -}}
apiVersion: v1
kind: Service
{{ include "millrace.metadata" $metrics }}
spec:
  clusterIP: None
  {{- /* A pod that waits for a server is the one whose metrics are wanted. */}}
  publishNotReadyAddresses: true
  selector: {{- include "millrace.selector" (dict "root" .) | nindent 4 }}
  ports:
    - { name: http, port: 8420, targetPort: http }
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "millrace.metadata" (dict "root" $ "labels" .labels) }}
spec:
  selector:
    matchLabels: {{- include "millrace.selector" $metrics | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .interval }}
      honorLabels: true
      relabelings:
        - { action: replace, targetLabel: job, replacement: millrace }
        - { action: replace, targetLabel: release, replacement: {{ quote $.Release.Name }} }
        - { action: replace, targetLabel: app, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
{{- end }}
{{- end }}
{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "millrace.metadata" (dict "root" $ "labels" .labels) }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "millrace.metadata" (dict "root" $ "suffix" "dashboard" "labels" .labels "annotations" .annotations) }}
data:
  millrace.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
