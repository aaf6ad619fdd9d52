# The team server. See docs/deployment.md.
#   docker compose up --scale worker=2
# The secret key and the database's password are made at the first start and kept in volumes.

x-tritwatch: &tritwatch
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    TRITWATCH_URL: ${TRITWATCH_URL:-http://localhost:8000}
    TRITWATCH_DATABASE_URL: postgresql://tritwatch@postgres:5432/tritwatch
    TRITWATCH_DATABASE_PASSWORD_FILE: /secrets/database-password
    TRITWATCH_REDIS_URL: redis://redis:6379/0
    TRITWATCH_BIN_DAYS: ${TRITWATCH_BIN_DAYS:-7}
    # The port below is published on loopback only, so whatever reaches it is the host's proxy.
    TRITWATCH_TRUSTED_PROXY: "*"
  volumes:
    - data:/data
    - secrets:/secrets:ro
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    entrypoint:
      - sh
      - -ec
      - |
        test -s "$$POSTGRES_PASSWORD_FILE" ||
          od -An -N32 -tx1 /dev/urandom | tr -d ' \n' > "$$POSTGRES_PASSWORD_FILE"
        exec docker-entrypoint.sh postgres \
          -c max_connections=300 -c idle_in_transaction_session_timeout=120s
    environment:
      POSTGRES_USER: tritwatch
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tritwatch]
      interval: 3s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs saving: the database knows every job.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 30

  migrate:
    <<: *tritwatch
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *tritwatch
    command: [up, --no-worker, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/healthz")
      interval: 15s
      start_period: 30s

  worker:
    <<: *tritwatch
    command: [worker]
    healthcheck:
      test: [CMD, tritwatch, worker, --check]
      interval: 60s
      start_period: 60s

volumes:
  data:
  database:
  secrets:
