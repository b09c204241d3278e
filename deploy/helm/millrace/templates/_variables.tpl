{{/*
The variables that the chart gives an app, in order. Each has a `name`, and one of:
  value  its text
  from   the key of a Secret that holds it. It is `random` if any long text will do, and may be `optional`.
  file   the key of a Secret or ConfigMap that is mounted, for the variable to name its path
The pod's environment, its files and the notes are all made from this list.
*/}}
{{- define "millrace.variables" -}}
{{- $values := .root.Values -}}
{{- $name := include "millrace.name" .root -}}
- { name: MILLRACE_PORT, value: '8420' }
{{- range $key, $value := $values.settings }}
- { name: MILLRACE_{{ snakecase $key | upper }}, value: {{ quote $value }} }
{{- end }}
{{- with include "millrace.heapMib" .app.resources }}
- { name: NODE_OPTIONS, value: --max-old-space-size={{ . }} }
{{- end }}
{{- if $values.secretFiles }}
- { name: MILLRACE_SECRETS_DIR, value: /etc/millrace/secrets }
{{- end }}
{{- if eq .app.name (include "millrace.apiApp" .root) }}
- { name: MILLRACE_ADMIN_TOKEN, from: {{ toJson $values.adminToken }}, random: true }
{{- end }}
- { name: MILLRACE_SECRET_KEY, from: {{ toJson $values.secretKey }}, random: true }
- { name: MILLRACE_SECRET_KEY_PREVIOUS, from: {{ toJson $values.previousSecretKey }}, optional: true }

{{- if $values.trial.enabled }}
- { name: POSTGRES_PASSWORD, from: { key: postgres-password }, random: true }
- { name: MILLRACE_DATABASE_URL, value: 'postgres://postgres:$(POSTGRES_PASSWORD)@{{ $name }}-postgres:5432/millrace' }
{{- else }}
- { name: MILLRACE_DATABASE_URL, from: {{ toJson $values.database.url }} }
{{- include "millrace.tlsVariables" (list "DATABASE" $values.database.tls) }}
{{- end }}

{{- if eq $values.mode "standalone" }}
- { name: MILLRACE_DATA_DIR, value: /tmp/millrace }
{{- $connectors := list }}
{{- range $values.connectors }}{{ $connectors = append $connectors .name }}{{ end }}
{{- include "millrace.texts" (dict "CONNECTORS" (join "," $connectors)) }}
{{- else }}
{{- include "millrace.kafkaVariables" .root }}
{{- end }}

{{- if has .app.name (list "config-api" "worker-manager") }}
{{- if $values.trial.enabled }}
- { name: REDIS_PASSWORD, from: { key: redis-password }, random: true }
- { name: MILLRACE_REDIS_URL, value: 'redis://:$(REDIS_PASSWORD)@{{ $name }}-redis:6379' }
{{- else }}
- { name: MILLRACE_REDIS_URL, from: {{ toJson $values.redis.url }} }
{{- include "millrace.tlsVariables" (list "REDIS" $values.redis.tls) }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "millrace.kafkaVariables" -}}
{{- $kafka := .Values.kafka }}
{{- if .Values.trial.enabled }}
- { name: MILLRACE_KAFKA_BROKERS, value: '{{ include "millrace.name" . }}-kafka:9092' }
{{- else }}
{{- include "millrace.texts" (dict "KAFKA_BROKERS" (join "," $kafka.brokers | default $kafka.brokersFrom)) }}
{{- end }}
{{- include "millrace.texts" (dict
  "KAFKA_REPLICATION_FACTOR" $kafka.replicationFactor
  "KAFKA_RETENTION_HOURS" $kafka.retentionHours
  "KAFKA_TLS" (dig "enabled" "" ($kafka.tls | default dict) | toString)
  "KAFKA_SASL_MECHANISM" $kafka.sasl.mechanism) }}
{{- include "millrace.tlsVariables" (list "KAFKA" $kafka.tls) }}
{{- if eq $kafka.sasl.mechanism "OAUTHBEARER" }}
{{- $oauth := $kafka.sasl.oauth }}
{{- $extensions := list }}
{{- range $key, $value := $oauth.extensions }}{{ $extensions = append $extensions (print $key "=" $value) }}{{ end }}
{{- include "millrace.texts" (dict
  "KAFKA_OAUTH_TOKEN_URL" $oauth.tokenUrl
  "KAFKA_OAUTH_CLIENT_ID" $oauth.clientId
  "KAFKA_OAUTH_CLIENT_SECRET" (and $oauth.tokenUrl $oauth.clientSecret)
  "KAFKA_OAUTH_SCOPE" $oauth.scope
  "KAFKA_OAUTH_AUDIENCE" $oauth.audience
  "KAFKA_OAUTH_TOKEN_FILE" $oauth.tokenFile
  "KAFKA_OAUTH_EXTENSIONS" (join "," $extensions)) }}
{{- include "millrace.tlsVariables" (list "KAFKA_OAUTH" $oauth.tls) }}
{{- else if $kafka.sasl.mechanism }}
{{- include "millrace.texts" (dict "KAFKA_SASL_USERNAME" $kafka.sasl.username "KAFKA_SASL_PASSWORD" $kafka.sasl.password) }}
{{- end }}
{{- end -}}

{{/* Takes a map from names to texts or to keys of Secrets, and leaves out the empty ones. */}}
{{- define "millrace.texts" -}}
{{- range $name, $given := . }}
{{- if and $given (kindIs "map" $given) }}
- { name: MILLRACE_{{ $name }}, from: {{ toJson $given }} }
{{- else if $given }}
- { name: MILLRACE_{{ $name }}, value: {{ quote $given }} }
{{- end }}
{{- end }}
{{- end -}}

{{/* Files, since a cloud's bundle of authorities is larger than Linux lets one variable be. */}}
{{- define "millrace.tlsVariables" -}}
{{- $server := first . }}
{{- range $part, $ref := omit (last . | default dict) "enabled" }}
- { name: MILLRACE_{{ $server }}_TLS_{{ upper $part }}, {{ eq $part "passphrase" | ternary "from" "file" }}: {{ toJson $ref }} }
{{- end }}
{{- end -}}

{{/* The list above as JSON, with each Secret named, and without the variables that the app's own `env` replaces. */}}
{{- define "millrace.resolvedVariables" -}}
{{- $replaced := list -}}
{{- range .app.env }}{{ $replaced = append $replaced .name }}{{ end -}}
{{- $variables := list -}}
{{- range include "millrace.variables" . | fromYamlArray -}}
  {{- with .from | default .file -}}
    {{- if not (or .secret .configMap) }}{{ $_ := set . "secret" (include "millrace.secretName" $.root) }}{{ end -}}
  {{- end -}}
  {{- if not (has .name $replaced) }}{{ $variables = append $variables . }}{{ end -}}
{{- end -}}
{{- toJson $variables -}}
{{- end -}}
