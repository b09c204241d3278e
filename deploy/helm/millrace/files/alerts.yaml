# Prometheus alert rules for Millrace. docs/monitoring.md explains the metrics.
#
# The status of listeners moves between the API's replicas, so the rules keep no label of a pod. They keep job,
# namespace and release, which tell several installs apart.
groups:
  - name: millrace
    rules:
      - alert: MillraceListenerFailed
        expr: |
          max by (job, namespace, release, listener) (millrace_listener_state{state="Failed"}) == 1
          unless max by (job, namespace, release, listener) (millrace_listener_unattended) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The listener {{ $labels.listener }} has failed.
          description: >-
            Run "millrace status" and do as its message says. A listener that is active goes on by itself once the
            cause is gone. One that is not waits until you set active to true.

      - alert: MillraceListenerDisabledItself
        expr: |
          max by (job, namespace, release, listener, code) (millrace_listener_problem)
          and on (job, namespace, release, listener) millrace_listener_state{state="Disabled"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The listener {{ $labels.listener }} has disabled itself with {{ $labels.code }}.
          description: >-
            Its config cannot work any more. Run "millrace status", mend what its message names, and enable it. It has
            kept its position.

      - alert: MillraceListenerUnattended
        expr: max by (job, namespace, release, listener) (millrace_listener_unattended) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No process runs the listener {{ $labels.listener }}.
          description: >-
            Run "millrace status" to see which app it waits for. Start that app, or read its /readyz. If it is the one
            that reads the source, WAL piles up there meanwhile and nothing measures it.

      - alert: MillraceListenerSlowToStart
        expr: |
          max by (job, namespace, release, listener) (millrace_listener_state{state="Starting"}) == 1
          unless max by (job, namespace, release, listener) (millrace_listener_unattended + millrace_listener_paused) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The listener {{ $labels.listener }} has been starting for 15 minutes.
          description: >-
            Run "millrace status" to see what it waits for. Most often that is a long transaction on the source, which
            has to end first.

      # Whatever its state: one whose app keeps crashing stays in none for long enough to raise the alerts above.
      - alert: MillraceListenerLagging
        expr: |
          max by (job, namespace, release, listener) (millrace_listener_lag_seconds) > 300
          unless max by (job, namespace, release, listener) (millrace_listener_state{state="Disabled"} + ignoring (state) millrace_listener_paused) > 0
          unless on (job, namespace, release, listener) ALERTS{alertname=~"MillraceListener(Failed|Unattended|SlowToStart)", alertstate="firing"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The listener {{ $labels.listener }} is {{ $value | humanizeDuration }} behind.
          description: >-
            If its lag is falling, it is catching up. If not, look for an app that keeps restarting and for locks and load
            at the destination, or assign it to a topic of its own with more partitions.

      - alert: MillraceGapApproaching
        expr: |
          min by (job, namespace, release, listener) (millrace_listener_resumable_seconds) < 86400
          and max by (job, namespace, release, listener) (millrace_listener_lag_seconds) > 300
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Within a day, Kafka may delete changes that the listener {{ $labels.listener }} has not read.
          description: >-
            Get it running before its resumableUntil: enable it, resume its sync, or mend its failure. To gain time,
            raise the connection's changeRetentionHours and the worker topic's retention.ms.

      - alert: MillraceChangesLost
        expr: time() - max by (job, namespace, release, listener) (millrace_listener_last_gap_timestamp_seconds) < 3600
        labels:
          severity: critical
        annotations:
          summary: The listener {{ $labels.listener }} met a gap in the last hour.
          description: >-
            Read its lastGap for the cause. By default a mirror copies its tables again: when that has ended, run
            "millrace verify". Any other sync lacks those changes for good.

      - alert: MillraceDeadLetters
        expr: max by (job, namespace, release, listener) (millrace_listener_dead_letters) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The listener {{ $labels.listener }} has set {{ $value }} rows aside.
          description: >-
            The destination lacks them. Run "millrace dead-letters" to see why, mend the cause, and replay or discard
            them.

      - alert: MillraceWalRetained
        expr: max by (job, namespace, release, pump, connection, listener) (millrace_slot_retained_wal_bytes) > 5 * 1024 ^ 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A slot of the connection {{ $labels.connection }} holds {{ $value | humanize1024 }}B of WAL.
          description: >-
            Check the source's free disk. Get the slot's listeners running or delete them, and end any long transaction
            on the source. To cap it at the price of a gap, set the connection's maxRetainedWalBytes.

      - alert: MillraceSlotNearLimit
        expr: |
          max by (job, namespace, release, pump, connection, listener)
            (millrace_slot_retained_wal_bytes / millrace_slot_retained_wal_limit_bytes) > 0.75
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A slot of the connection {{ $labels.connection }} is at {{ $value | humanizePercentage }} of its limit.
          description: >-
            At the limit Millrace gives the slot up, and that is a gap. Get its listeners running, or raise the
            connection's maxRetainedWalBytes if the source has the disk.

      - alert: MillraceTopicStarved
        expr: max by (job, namespace, release, topic) (millrace_topic_starved) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No worker thread serves the topic {{ $labels.topic }}.
          description: >-
            Its changes wait in Kafka. Start another worker-manager, raise MILLRACE_WORKER_THREADS, or move its
            listeners to another topic.

      - alert: MillraceRegistryUnreachable
        expr: |
          count by (job, namespace, release) (millrace_topic_partitions)
          unless count by (job, namespace, release) (millrace_topic_threads)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The API cannot read the workers' registry in Redis.
          description: >-
            Syncs go on, but a worker that dies is not replaced. Check the server of MILLRACE_REDIS_URL.

      # An install that is wholly down has no series, and absent() would be content with another install's.
      - alert: MillraceStatusMissing
        expr: |
          max by (job, namespace, release) (max_over_time(millrace_status_exported[6h]))
          unless max by (job, namespace, release) (millrace_status_exported) == 1
          or absent_over_time(millrace_status_exported[6h])
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Nothing reports the status of Millrace's listeners, so its other alerts cannot fire.
          description: >-
            Check that the API is running, that its /readyz finds the store, and that Prometheus scrapes each of its
            replicas.
