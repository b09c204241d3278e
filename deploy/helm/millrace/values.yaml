# `cluster` runs the four apps on Kafka, Redis and PostgreSQL. `standalone` runs one process on PostgreSQL alone.
mode: cluster

# What the resources' names start with. Empty: the release's name, with "-millrace" unless it has that already.
fullnameOverride: ''

# Built from deploy/Dockerfile. No registry has it until you push it.
image:
  repository: millrace
  # Empty: the chart's appVersion.
  tag: ''
  # Such as sha256:0123..., in place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A Secret of your own making: the chart makes none, and its notes give the command. Empty: named as the resources are.
# Each `{secret, key}` below is one key of a Secret, and an empty `secret` means this one.
secretName: ''
adminToken: { secret: '', key: admin-token }
secretKey: { secret: '', key: secret-key }
# Needed only while the key is rotated.
previousSecretKey: { secret: '', key: secret-key-previous }

# Secrets whose keys become files in every pod, for {"secretRef": "KEY"} in a connection.
secretFiles: []

# The store. The URL names the server itself, and not a pooler.
database:
  url: { secret: '', key: database-url }
  # `ca`, `cert`, `key` and `passphrase`, each a `{secret, key}`. A `ca` may also be a `{configMap, key}`.
  tls: {}

kafka:
  # As host:port. While there are none, `brokersFrom` has them, with commas between.
  brokers: []
  brokersFrom: { secret: '', key: kafka-brokers }
  # Of the topics that Millrace makes. Left out: 3, or the number of brokers if fewer.
  # replicationFactor: 3
  retentionHours: 168
  # As `database.tls`. Any of those turns TLS on, as does SASL; `enabled` says so outright.
  tls: {}
  sasl:
    # PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER.
    mechanism: ''
    # The name, or a `{secret, key}`.
    # username: millrace
    password: { secret: '', key: kafka-password }
    oauth:
      tokenUrl: ''
      # The id, or a `{secret, key}`.
      # clientId: millrace
      clientSecret: { secret: '', key: kafka-client-secret }
      scope: ''
      audience: ''
      # Of the token endpoint, as `database.tls`.
      tls: {}
      # In place of all the above: the path of a token, in one of your `volumes`.
      tokenFile: ''
      extensions: {}

redis:
  # redis://, or rediss:// for TLS.
  url: { secret: '', key: redis-url }
  tls: {}

# The same in every app. `workerThreads` is MILLRACE_WORKER_THREADS, and so on.
settings:
  # "::" where pods have IPv6 addresses. The pod's own address would shut out `kubectl port-forward`.
  host: 0.0.0.0
  logLevel: info
  # The prefix of topics, Redis keys and slots. Installs that share a Kafka or a Redis each need their own.
  namespace: millrace
  workerThreads: 12
  defaultTopicPartitions: 100
  listenerRetrySeconds: 60
  assignedTopicExpirationSeconds: 600
  assignedTopicSubscriptionRefreshSeconds: 30

# For every app. Each app's own block, below, takes the same keys and `image`, and is merged over this one.
# Its `env`, `envFrom`, `volumes` and `volumeMounts` are added to these.
defaults:
  replicas: 2
  # A JavaScript heap may take half of the memory limit. There is no CPU limit, since a throttled pod loses its leases.
  resources:
    requests: { cpu: 250m, memory: 384Mi }
    limits: { memory: 1Gi }
  # Liveness asks only whether the process answers, so neither a failed sync nor a server's outage restarts a pod.
  probes:
    startup: { periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 60 }
    readiness: { periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 3 }
    liveness: { periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
  minReadySeconds: 5
  # An app drains for up to 25 s, and the API first waits 5 s for its Service to drop it.
  terminationGracePeriodSeconds: 40
  # Not minAvailable, with which a lone replica would keep its node from being drained.
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # One without a `labelSelector` counts the app's own pods.
  topologySpreadConstraints:
    - { maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway }
    - { maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway }
  priorityClassName: ''
  podLabels: {}
  podAnnotations: {}
  # Where the cluster assigns the ids, as OpenShift does, set these three to null.
  podSecurityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  securityContext:
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: { drop: [ALL] }
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []

configApi: {}
cdcPublisher: {}
listenerManager: {}
workerManager:
  resources:
    limits: { memory: 2Gi }
standalone:
  replicas: 1
  resources:
    limits: { memory: 2Gi }

# Each has a `name`, any keys of `defaults`, and perhaps its own `image`, `command` and `args`. Without the last two it
# runs the image's app `<name>-connector`. Standalone loads each from its own image, by name.
#   - name: salesforce
connectors: []

serviceAccount:
  create: true
  # Empty: named as the resources are, or the namespace's default if none is created.
  name: ''
  annotations: {}

# The API and the console, which speak plain HTTP.
service:
  type: ClusterIP
  port: 8420
  annotations: {}

ingress:
  enabled: false
  className: ''
  host: ''
  # The Secret with the host's certificate. Leave it out only where TLS ends before the Ingress.
  tlsSecretName: ''
  annotations: {}
  # These take no token, so the Ingress sends them to a Service without pods.
  closedPaths: [/metrics, /readyz]

networkPolicy:
  enabled: false
  # Who may reach the API. Add your ingress controller.
  apiFrom:
    - podSelector: {}
  # Who may reach every app, as Prometheus must.
  metricsFrom: []
  # Rules for the store, Kafka, Redis and every source and destination. DNS is added. Empty: no limit.
  egress: []

# The first two need the Prometheus Operator, and `labels` that your Prometheus selects.
monitoring:
  serviceMonitor:
    enabled: false
    interval: 15s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: { grafana_dashboard: '1' }
    annotations: {}

# One PostgreSQL, Kafka and Redis in the cluster, in place of your own: no replicas, no backups and no TLS.
trial:
  enabled: false
  # Empty: the cluster's default.
  storageClass: ''
  postgres:
    image: postgres:17-bookworm
    storage: 8Gi
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 1Gi }
  kafka:
    image: apache/kafka:4.4.0
    storage: 8Gi
    resources:
      requests: { cpu: 100m, memory: 768Mi }
      limits: { memory: 1536Mi }
  redis:
    image: redis:7.4-bookworm
    resources:
      requests: { cpu: 25m, memory: 32Mi }
      limits: { memory: 128Mi }
