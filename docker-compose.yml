# The whole cluster on one machine, syncing a sample shop: sh deploy/make-env.sh && docker compose up --build --detach
name: millrace

x-millrace: &millrace
  build: { context: ., dockerfile: deploy/Dockerfile }
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-app: &app
  <<: *millrace
  restart: unless-stopped
  # An app drains for up to 25 s.
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
    kafka: { condition: service_started }
    redis: { condition: service_started }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - fetch('http://' + process.env.HOSTNAME + ':8420/readyz').then(({ ok }) => process.exit(+!ok))
    interval: 10s
    timeout: 10s
    start_period: 2m

x-settings: &settings
  MILLRACE_PORT: 8420
  MILLRACE_DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?run sh deploy/make-env.sh first}@postgres:5432/millrace
  MILLRACE_SECRET_KEY: ${MILLRACE_SECRET_KEY:?run sh deploy/make-env.sh first}
  MILLRACE_SECRET_KEY_PREVIOUS: ${MILLRACE_SECRET_KEY_PREVIOUS:-}
  MILLRACE_KAFKA_BROKERS: kafka:9092

x-registry: &registry
  MILLRACE_REDIS_URL: redis://:${REDIS_PASSWORD:?run sh deploy/make-env.sh first}@redis:6379

services:
  config-api:
    <<: *app
    command: [config-api]
    environment:
      <<: [*settings, *registry]
      MILLRACE_ADMIN_TOKEN: ${MILLRACE_ADMIN_TOKEN:?run sh deploy/make-env.sh first}
    ports: ['127.0.0.1:${MILLRACE_PORT:-8420}:8420']

  cdc-publisher:
    <<: *app
    command: [cdc-publisher]
    environment: *settings

  listener-manager:
    <<: *app
    command: [listener-manager]
    environment: *settings

  worker-manager:
    <<: *app
    command: [worker-manager]
    environment:
      <<: [*settings, *registry]

  # The store, the shop and its warehouse.
  postgres:
    image: postgres:17-bookworm
    user: '999:999'
    restart: unless-stopped
    command: postgres -c wal_level=logical -c max_connections=300 -c max_replication_slots=50 -c max_wal_senders=50
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/sample/shop.sql:/docker-entrypoint-initdb.d/1.sql:ro
      - ./deploy/sample/databases.sql:/docker-entrypoint-initdb.d/2.sql:ro
    healthcheck:
      # By TCP, to which the server that runs those files does not listen.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 2m

  # Given any setting, the image takes none from its own file.
  kafka:
    image: apache/kafka:4.4.0
    user: '1000:1000'
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data/logs
    volumes: ['kafka:/var/lib/kafka/data']

  redis:
    image: redis:7.4-bookworm
    user: '999:999'
    restart: unless-stopped
    command: [redis-server, --save, '', --requirepass, '${REDIS_PASSWORD}']

  # Saves the sample's listener, and ends.
  sample:
    <<: *millrace
    command: [apply, -f, /sample/millrace.yaml, --yes]
    environment:
      MILLRACE_URL: http://config-api:8420
      MILLRACE_TOKEN: ${MILLRACE_ADMIN_TOKEN}
      SAMPLE_SERVER: postgres://postgres:${POSTGRES_PASSWORD}@postgres:5432
    volumes: ['./deploy/sample:/sample:ro']
    depends_on:
      config-api: { condition: service_healthy }

  # Changes the shop every second.
  trade:
    image: postgres:17-bookworm
    user: '999:999'
    init: true
    stop_signal: SIGTERM
    restart: unless-stopped
    command: [sh, -c, 'while sleep 1; do psql --quiet --command="call trade()"; done']
    environment:
      PGHOST: postgres
      PGPORT: 5432
      PGUSER: postgres
      PGPASSWORD: ${POSTGRES_PASSWORD}
      PGDATABASE: shop
    depends_on:
      postgres: { condition: service_healthy }

volumes:
  postgres:
  kafka:
