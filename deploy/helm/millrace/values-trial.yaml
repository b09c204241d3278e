# A trial that fits one small node, with PostgreSQL, Kafka and Redis inside the cluster. Not for data that you must keep.
trial:
  enabled: true

defaults:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 256Mi }
