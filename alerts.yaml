# Prometheus alert rules for bestmove. Name this file under `rule_files` in prometheus.yml.
groups:
  - name: bestmove
    rules:
      - alert: BestmoveDown
        expr: absent(bestmove_registry_up)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No replica of bestmove answers Prometheus.

      - alert: BestmoveReplicaDown
        expr: |
          up == 0 and on (job, instance)
            (up{job=~".*bestmove.*"} or max_over_time(bestmove_registry_up[1d]))
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: The replica {{ $labels.instance }} does not answer Prometheus.

      - alert: BestmoveRegistryDown
        expr: bestmove_registry_up == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot use the registry, so no switch or rollback works."

      - alert: BestmoveRedisDown
        expr: bestmove_redis_up == 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} answers without Redis. Its log has the cause."

      - alert: BestmoveErrors
        expr: |
          sum(rate(bestmove_requests_total{status=~"5.."}[5m]))
            / sum(rate(bestmove_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: More than 1% of requests fail or are turned away. See /readyz and the log.

      - alert: BestmoveModelCannotLoad
        expr: sum by (game) (increase(bestmove_failed_loads_total[5m])) > 0
        labels: { severity: page }
        annotations:
          summary: A stored {{ $labels.game }} model cannot be loaded. Push its file again.

      - alert: BestmoveOutputsNotFinite
        expr: sum by (game) (increase(bestmove_non_finite_outputs_total[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: A {{ $labels.game }} model gives NaN or infinity in play. Consider a rollback.

      # Over n games a score is right to within 1/√n, and the two intervals must not touch. A version
      # that has been active in that time is the standard, and raises no alert.
      - record: bestmove:games:increase6h
        expr: sum by (game, level, version) (increase(bestmove_games_total[6h])) > 0
      - record: bestmove:score:ratio6h
        expr: |
          (
            sum by (game, level, version) (increase(bestmove_games_total{result="win"}[6h]))
            + sum by (game, level, version) (increase(bestmove_games_total{result!="loss"}[6h]))
          ) / 2 / bestmove:games:increase6h
      - alert: BestmoveVersionDoesWorse
        expr: |
          bestmove:score:ratio6h + 1 / sqrt(bestmove:games:increase6h)
            < on (game, level) group_left ()
              max by (game, level) (bestmove:score:ratio6h - 1 / sqrt(bestmove:games:increase6h))
          unless on (game, version) max_over_time(bestmove_serving_workers[6h]) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: >-
            Version {{ $labels.version }} of {{ $labels.game }} scores clearly less than another at
            level {{ $labels.level }}. See `bestmove models rollout {{ $labels.game }}`.

      - alert: BestmoveWorkersDisagree
        expr: count by (game) (sum by (game, version) (bestmove_serving_workers) > 0) > 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Workers have different active versions of {{ $labels.game }}. See /status.

      - alert: BestmoveSearchesCutShort
        expr: |
          sum by (game, version) (rate(bestmove_moves_total{result="truncated"}[10m]))
            / sum by (game, version) (rate(bestmove_moves_total[10m])) > 0.05
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Version {{ $labels.version }} of {{ $labels.game }} often runs out of time.

      - alert: BestmoveSearchesWaiting
        expr: avg_over_time(bestmove_searches_waiting[5m]) > 10
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Searches queue for the processor. Add workers or replicas.

      - alert: BestmoveWebhookFails
        expr: sum(increase(bestmove_webhook_tries_total{result="failed"}[5m])) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: The webhook does not take an event, and later ones wait behind it. See the log.
