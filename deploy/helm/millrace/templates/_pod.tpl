{{/* Takes the root and an app. */}}
{{- define "millrace.podSpec" -}}
{{- $app := .app -}}
{{- $values := .root.Values -}}
{{- $variables := include "millrace.resolvedVariables" . | fromJsonArray -}}
{{- $volumes := dict -}}
{{- range $variables -}}
  {{- if .file -}}
    {{- $source := dict "name" (.file.configMap | default .file.secret) "items" (list (dict "key" .file.key "path" (lower .name))) -}}
    {{- $_ := set $volumes "tls" (append ($volumes.tls | default list) (dict (empty .file.configMap | ternary "secret" "configMap") $source)) -}}
  {{- end -}}
{{- end -}}
{{- range $values.secretFiles -}}
  {{- $_ := set $volumes "secrets" (append ($volumes.secrets | default list) (dict "secret" (dict "name" .))) -}}
{{- end -}}

serviceAccountName: {{ include "millrace.serviceAccountName" .root | quote }}
automountServiceAccountToken: false
{{- /* Or a Service named millrace-kafka would put MILLRACE_KAFKA_PORT=tcp://... among the settings. */}}
enableServiceLinks: false
terminationGracePeriodSeconds: {{ $app.terminationGracePeriodSeconds }}
{{- range $key, $given := merge (pick $app "nodeSelector" "tolerations" "affinity" "priorityClassName") (dict "securityContext" $app.podSecurityContext "imagePullSecrets" $values.imagePullSecrets) }}
{{- if $given }}
{{ $key }}: {{- toYaml $given | nindent 2 }}
{{- end }}
{{- end }}
{{- with $app.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- $ownPods := dict "matchLabels" (include "millrace.selector" (dict "root" $.root "component" $app.name) | fromYaml) }}
  {{- range . }}
  - {{ set . "labelSelector" (.labelSelector | default $ownPods) | toYaml | indent 4 | trim }}
  {{- end }}
{{- end }}
containers:
  - name: millrace
    {{- with $app.image }}
    image: {{ empty .digest | ternary (print .repository ":" (.tag | default $.root.Chart.AppVersion)) (print .repository "@" .digest) | quote }}
    imagePullPolicy: {{ .pullPolicy }}
    {{- end }}
    {{- range $key, $given := pick $app "command" "args" "envFrom" "resources" "securityContext" }}
    {{- if $given }}
    {{ $key }}: {{- toYaml $given | nindent 6 }}
    {{- end }}
    {{- end }}
    ports:
      - { name: http, containerPort: 8420 }
    env:
      {{- range $variables }}
      - name: {{ .name }}
        {{- if .from }}
        valueFrom:
          secretKeyRef: { name: {{ quote .from.secret }}, key: {{ quote .from.key }}{{ if .optional }}, optional: true{{ end }} }
        {{- else if .file }}
        value: /etc/millrace/tls/{{ lower .name }}
        {{- else }}
        value: {{ quote .value }}
        {{- end }}
      {{- end }}
      {{- /* A name may come only once, and the app's own comes after that in `defaults`. */}}
      {{- $last := dict }}
      {{- range $index, $variable := $app.env }}{{ $_ := set $last .name $index }}{{ end }}
      {{- range $index, $variable := $app.env }}
      {{- if eq $index (get $last .name) }}
      - {{ toYaml . | indent 8 | trim }}
      {{- end }}
      {{- end }}
    {{- range $probe, $path := dict "startup" "/healthz" "liveness" "/healthz" "readiness" "/readyz" }}
    {{ $probe }}Probe: {{- dict "httpGet" (dict "path" $path "port" "http") | merge (dig "probes" $probe dict $app) | toYaml | nindent 6 }}
    {{- end }}
    {{- if eq $app.name (include "millrace.apiApp" .root) }}
    {{- /* SIGTERM closes the port at once, while requests still come for a moment. */}}
    lifecycle:
      preStop:
        exec: { command: [sleep, '5'] }
    {{- end }}
    volumeMounts:
      - { name: millrace-tmp, mountPath: /tmp }
      {{- range $name, $_ := $volumes }}
      - { name: millrace-{{ $name }}, mountPath: /etc/millrace/{{ $name }}, readOnly: true }
      {{- end }}
      {{- with $app.volumeMounts }}{{ toYaml . | nindent 6 }}{{ end }}
volumes:
  - { name: millrace-tmp, emptyDir: { sizeLimit: 256Mi } }
  {{- range $name, $sources := $volumes }}
  - name: millrace-{{ $name }}
    projected:
      {{- /* 0440 where the pod has a group to read them by, and otherwise 0444. */}}
      defaultMode: {{ dig "podSecurityContext" "fsGroup" 0 $app | empty | ternary 292 288 }}
      sources: {{- toYaml $sources | nindent 8 }}
  {{- end }}
  {{- with $app.volumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end -}}
