# Nearly every value, set to something other than its default.
fullnameOverride: cdc
image:
  repository: registry.example.com:5000/data/millrace
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
imagePullSecrets: [{ name: registry }]
secretName: cdc-keys
secretFiles: [shop-passwords, warehouse-passwords]
database:
  url: { secret: store-app, key: uri }
  tls:
    ca: { configMap: authorities, key: bundle.pem }
    cert: { secret: store-client, key: tls.crt }
    key: { secret: store-client, key: tls.key }
    passphrase: { key: store-passphrase }
kafka:
  brokers: ['kafka-1.example.com:9093', 'kafka-2.example.com:9093']
  replicationFactor: 2
  retentionHours: 876000
  tls:
    ca: { key: kafka-ca.pem }
  sasl:
    mechanism: SCRAM-SHA-512
    username: { secret: kafka-user, key: username }
    password: { secret: kafka-user, key: password }
redis:
  tls:
    ca: { configMap: authorities, key: bundle.pem }
settings: { host: '::', logLevel: warn, namespace: 'no', workerThreads: 24, defaultTopicPartitions: 50 }
defaults:
  replicas: 3
  nodeSelector: { pool: data }
  tolerations: [{ key: data, operator: Exists, effect: NoSchedule }]
  priorityClassName: system-cluster-critical
  podLabels: { team: data, app.kubernetes.io/component: mistaken }
  podAnnotations: { example.com/scraped: 'true' }
  env: [{ name: TZ, value: UTC }]
  volumes: [{ name: shared, emptyDir: {} }]
  volumeMounts: [{ name: shared, mountPath: /shared }]
cdcPublisher:
  replicas: 0
  disruptionBudget: { enabled: false }
listenerManager:
  resources:
    limits: { memory: 1.5G, cpu: 2 }
  probes:
    liveness: { failureThreshold: 12 }
  disruptionBudget: { maxUnavailable: 50% }
workerManager:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{ matchExpressions: [{ key: disk, operator: In, values: [fast] }] }]
  env:
    - { name: MILLRACE_LOG_LEVEL, value: debug }
    - { name: TZ, value: Asia/Tokyo }
  envFrom: [{ configMapRef: { name: proxies } }]
  volumes: [{ name: own, emptyDir: {} }]
  volumeMounts: [{ name: own, mountPath: /own }]
connectors:
  - name: salesforce
  - name: helpdesk
    image: { repository: registry.example.com/helpdesk, tag: '7' }
    command: [node, main.mjs]
    replicas: 1
serviceAccount:
  annotations: { example.com/role: millrace }
service: { type: NodePort, port: 80 }
ingress: { enabled: true, className: traefik, host: millrace.example.com, tlsSecretName: millrace-tls }
networkPolicy:
  enabled: true
  metricsFrom: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
  egress: [{ to: [{ ipBlock: { cidr: 192.0.2.0/24 } }], ports: [{ port: 5432 }] }]
monitoring:
  serviceMonitor: { enabled: true, labels: { release: prometheus } }
  alerts: { enabled: true }
  dashboard: { enabled: true, annotations: { grafana_folder: Data } }
