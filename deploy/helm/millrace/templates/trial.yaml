{{- if .Values.trial.enabled }}
{{- range $name, $server := include "millrace.trialServers" . | fromYaml }}
{{- $given := get $.Values.trial $name }}
{{- $about := dict "root" $ "program" "millrace-trial" "component" $name "suffix" $name }}
{{- $selector := include "millrace.selector" $about }}
---
apiVersion: v1
kind: Service
{{ include "millrace.metadata" $about }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: {{ $name }}, port: {{ .port }} }
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "millrace.metadata" $about }}
spec:
  replicas: 1
  serviceName: {{ include "millrace.name" $ }}-{{ $name }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- /* Kafka's image would read a Service's KAFKA_PORT=tcp://... as a setting. */}}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ .user }}
        runAsGroup: {{ .user }}
        fsGroup: {{ .user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $name }}
          image: {{ quote $given.image }}
          {{- toYaml .container | nindent 10 }}
          ports:
            - { containerPort: {{ .port }} }
          resources: {{- toYaml $given.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            {{- range .scratch }}
            - { name: scratch-{{ base . }}, mountPath: {{ . }} }
            {{- end }}
            {{- with .data }}
            - { name: data, mountPath: {{ . }} }
            {{- end }}
      volumes:
        {{- range .scratch }}
        - { name: scratch-{{ base . }}, emptyDir: {} }
        {{- end }}
  {{- if .data }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.trial.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $given.storage }} }
  {{- end }}
{{- end }}
---
{{- /* The broker takes no password, so only the apps may reach these servers. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "millrace.metadata" (dict "root" . "program" "millrace-trial" "suffix" "trial") }}
spec:
  podSelector:
    matchLabels: {{- include "millrace.selector" (dict "root" . "program" "millrace-trial") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        {{- range list "millrace" "millrace-trial" }}
        - podSelector:
            matchLabels: {{- include "millrace.selector" (dict "root" $ "program" .) | nindent 14 }}
        {{- end }}
{{- end }}
