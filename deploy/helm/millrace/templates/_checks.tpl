{{/* Refuses values that are each well formed, but wrong together. */}}
{{- define "millrace.checks" -}}
{{- $values := .Values -}}
{{- $kafka := $values.kafka -}}
{{- $sasl := $kafka.sasl -}}
{{- $oauth := $sasl.oauth -}}
{{- $isOauth := eq $sasl.mechanism "OAUTHBEARER" -}}
{{- $hasEndpoint := or $oauth.tokenUrl $oauth.clientId $oauth.scope $oauth.audience $oauth.tls -}}
{{- $hasKafka := or $kafka.brokers $kafka.tls $sasl.mechanism -}}
{{- $kafkaTls := $kafka.tls | default dict -}}
{{- $rules := dict
  "trial.enabled brings its own servers: leave out kafka.brokers, kafka.sasl and every tls, or turn the trial off."
    (and $values.trial.enabled (or $hasKafka $values.database.tls $values.redis.tls))
  "The trial has one broker: leave out kafka.replicationFactor."
    (and $values.trial.enabled (gt (int $kafka.replicationFactor) 1))
  "kafka.tls.enabled is false, so the rest of kafka.tls has no use."
    (and (eq (toString $kafkaTls.enabled) "false") (omit $kafkaTls "enabled"))
  "kafka.sasl.username is required with this kafka.sasl.mechanism."
    (and $sasl.mechanism (not $isOauth) (not $sasl.username))
  "kafka.sasl.username needs a kafka.sasl.mechanism of PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512."
    (and $sasl.username (or $isOauth (not $sasl.mechanism)))
  "kafka.sasl.oauth needs the kafka.sasl.mechanism OAUTHBEARER."
    (and (not $isOauth) (or $hasEndpoint $oauth.tokenFile $oauth.extensions))
  "kafka.sasl.oauth takes either a tokenUrl with a clientId, or a tokenFile."
    (and $isOauth (empty $oauth.tokenFile | ternary (not (and $oauth.tokenUrl $oauth.clientId)) $hasEndpoint))
  "settings.assignedTopicSubscriptionRefreshSeconds must be less than settings.assignedTopicExpirationSeconds."
    (ge (int $values.settings.assignedTopicSubscriptionRefreshSeconds) (int $values.settings.assignedTopicExpirationSeconds))
  "ingress.host is required with ingress.enabled."
    (and $values.ingress.enabled (not $values.ingress.host))
  "networkPolicy.metricsFrom must name your Prometheus, or the policy shuts it out."
    (and $values.networkPolicy.enabled $values.monitoring.serviceMonitor.enabled (not $values.networkPolicy.metricsFrom))
-}}

{{- $seen := dict -}}
{{- range $values.connectors -}}
  {{- $_ := set $rules (printf "connectors has %s twice." .name) (hasKey $seen .name) -}}
  {{- $_ := set $seen .name true -}}
  {{- $_ := set $rules (printf "Standalone runs the connector %s in its own process: give it a name alone, and the rest under standalone." .name) (and (eq $values.mode "standalone") (omit . "name")) -}}
{{- end -}}

{{- range include "millrace.workloads" . | fromJsonArray -}}
  {{- range .env -}}
    {{- if eq .name "MILLRACE_PORT" }}{{ $_ := set $rules "MILLRACE_PORT cannot be set in env: use service.port." true }}{{ end -}}
    {{- $variable := .name -}}
    {{- range list "namespace" "workerThreads" "defaultTopicPartitions" -}}
      {{- if eq $variable (print "MILLRACE_" (snakecase . | upper)) -}}
        {{- $_ := set $rules (printf "%s must be the same in every app: set settings.%s, and not env." $variable .) true -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $faults := list -}}
{{- range $fault, $applies := $rules }}{{ if $applies }}{{ $faults = append $faults $fault }}{{ end }}{{ end -}}
{{- with $faults }}{{ prepend . "The values do not fit together." | join "\n  " | fail }}{{ end -}}
{{- end -}}
