{{- with .Values.ingress }}
{{- if .enabled }}
{{- $name := include "millrace.name" $ }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "millrace.metadata" (dict "root" $ "annotations" .annotations) }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecretName }} }
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          {{- range .closedPaths }}
          - path: {{ quote . }}
            pathType: Exact
            backend:
              service: { name: {{ $name }}-closed, port: { name: http } }
          {{- end }}
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ quote $name }}, port: { name: http } }
{{- if .closedPaths }}
---
apiVersion: v1
kind: Service
{{ include "millrace.metadata" (dict "root" $ "suffix" "closed") }}
spec:
  type: {{ eq $.Values.service.type "ClusterIP" | ternary "ClusterIP" "NodePort" }}
  selector: {{- include "millrace.selector" (dict "root" $ "component" "none") | nindent 4 }}
  ports:
    - { name: http, port: 8420 }
{{- end }}
{{- end }}
{{- end }}
