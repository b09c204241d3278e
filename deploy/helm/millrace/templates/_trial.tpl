{{/* What each maker's image needs to run as its own user, on a read-only file system. `data` is kept; `scratch` is not. */}}
{{- define "millrace.trialServers" -}}
{{- $secret := include "millrace.secretName" . | quote -}}
postgres:
  user: 999
  port: 5432
  data: /var/lib/postgresql/data
  scratch: [/tmp, /var/run/postgresql]
  container:
    args: [postgres, -c, wal_level=logical, -c, max_connections=300, -c, max_replication_slots=50, -c, max_wal_senders=50]
    env:
      - { name: POSTGRES_DB, value: millrace }
      - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: {{ $secret }}, key: postgres-password } } }
      # The volume's root is not the user's, and may hold lost+found.
      - { name: PGDATA, value: /var/lib/postgresql/data/pgdata }
    # By TCP, to which the server that sets up the first database does not listen.
    readinessProbe: { exec: { command: [pg_isready, --host=127.0.0.1, --username=postgres] }, periodSeconds: 5, timeoutSeconds: 5 }
{{- if eq .Values.mode "cluster" }}
kafka:
  user: 1000
  port: 9092
  data: /var/lib/kafka/data
  scratch: [/tmp, /opt/kafka/config, /opt/kafka/logs]
  container:
    # Given any setting, the image takes none from its own file.
    env:
      - { name: KAFKA_NODE_ID, value: '1' }
      - { name: KAFKA_PROCESS_ROLES, value: 'broker,controller' }
      - { name: KAFKA_LISTENERS, value: 'PLAINTEXT://:9092,CONTROLLER://localhost:9093' }
      - { name: KAFKA_ADVERTISED_LISTENERS, value: 'PLAINTEXT://{{ include "millrace.name" . }}-kafka:9092' }
      - { name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER }
      - { name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: '1@localhost:9093' }
      - { name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: '1' }
      - { name: KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS, value: '0' }
      - { name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/logs }
      {{- with include "millrace.heapMib" .Values.trial.kafka.resources }}
      - { name: KAFKA_HEAP_OPTS, value: -Xmx{{ . }}m }
      {{- end }}
    readinessProbe: { tcpSocket: { port: 9092 }, periodSeconds: 5 }
# It holds only what the workers write back.
redis:
  user: 999
  port: 6379
  scratch: [/data]
  container:
    args: [redis-server, --save, '', --requirepass, $(REDIS_PASSWORD)]
    env:
      - { name: REDIS_PASSWORD, valueFrom: { secretKeyRef: { name: {{ $secret }}, key: redis-password } } }
    readinessProbe: { tcpSocket: { port: 6379 }, periodSeconds: 5 }
{{- end }}
{{- end -}}
