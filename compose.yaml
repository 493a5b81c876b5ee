# `docker compose up` needs no setting. docs/operating.md has those that add a first token and
# PostgreSQL; they go in a file named .env, beside this one.
services:
  bestmove:
    build: .
    # This file names the registry, so `init` cannot make one in a mistyped place.
    command: [sh, -c, bestmove init && exec bestmove serve --host 0.0.0.0]
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      BESTMOVE_REDIS_URL: redis://redis:6379/0
      # While this is empty, the registry is a SQLite file in the volume.
      BESTMOVE_REGISTRY: ${REGISTRY_PASSWORD:+postgresql://bestmove@postgres/bestmove}
      PGPASSWORD: ${REGISTRY_PASSWORD:-}
      BESTMOVE_BOOTSTRAP_TOKEN_FILE: ${FIRST_TOKEN_FILE:+/run/secrets/first-token}
    secrets:
      - first-token
    volumes:
      - registry:/data
    depends_on:
      redis:
        condition: service_started
      postgres:
        condition: service_healthy
        required: false
    stop_grace_period: 310s # longer than the service may take to finish a queue of pushes
    restart: unless-stopped

  redis:
    image: redis:7.2-alpine
    # Only a cache: nothing is saved, and the least recently used answers make room.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    profiles: [postgres]
    environment:
      POSTGRES_USER: bestmove
      POSTGRES_PASSWORD: ${REGISTRY_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server opens only once its first set-up is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bestmove]
      interval: 2s
      retries: 30
    restart: unless-stopped

secrets:
  first-token:
    file: ${FIRST_TOKEN_FILE:-/dev/null}

volumes:
  postgres:
  registry:
