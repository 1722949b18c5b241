# The app for a team: `SOM_PASSWORD=... POSTGRES_PASSWORD=... docker compose up`. See docs/deployment.md.
x-settings: &settings
  SOM_PASSWORD: ${SOM_PASSWORD:?the password that users sign in with}
  SOM_URL_PREFIX: ${SOM_URL_PREFIX:-}
  SOM_MAX_JOBS: ${SOM_MAX_JOBS:-2}
  SOM_REDIS_URL: redis://redis:6379/0
  SOM_DATABASE_URL: postgresql://som@postgres/som
  PGPASSWORD: ${POSTGRES_PASSWORD:?a password for the database}

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment: *settings
  volumes: [data:/data]
  depends_on:
    redis: { condition: service_started }
    postgres: { condition: service_healthy }

services:
  web:
    <<: *app
    ports: ["127.0.0.1:8050:8050"]

  worker:
    <<: *app
    command: celery --app app.celery worker
    stop_signal: SIGQUIT # on SIGTERM, Celery would wait for the whole queue
    healthcheck: { disable: true }

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --maxmemory 512mb --maxmemory-policy volatile-lru

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: som
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [catalogue:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username som
      interval: 2s
      retries: 30

volumes:
  data:
  catalogue:
