apiVersion: v1
kind: Service
{{ include "millrace.metadata" (dict "root" . "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "millrace.selector" (dict "root" . "component" (include "millrace.apiApp" .)) | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
