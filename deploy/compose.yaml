# Wulin on one host:
#   deploy/make-secrets deploy/secrets
#   docker compose -f deploy/compose.yaml up -d --build
name: wulin

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-command: &command
  <<: *confined
  image: wulin:0.1.0
  pull_policy: never
  init: true
  tmpfs: [/tmp]

x-service: &service
  <<: *command
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    setup: {condition: service_completed_successfully}
  # Each replica gets a volume of its own.
  volumes: [/data]
  healthcheck:
    test: [CMD, python3, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9090/readyz')"]
    interval: 15s
    start_period: 2m

services:
  nats:
    <<: *confined
    image: nats:2.15.1-alpine
    command: [nats-server, --config, /etc/nats/single.conf, --store_dir, /data]
    restart: unless-stopped
    env_file: [secrets/nats.env]
    environment:
      NATS_MAX_STORE: ${NATS_MAX_STORE:-18GB}
    volumes: ["./nats:/etc/nats:ro", "nats:/data"]
    ports: ["127.0.0.1:4222:4222"]

  setup:
    <<: *command
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [setup, --max-bytes, "${LOG_MAX_BYTES:-10000000000}"]
    env_file: [wulin.env, secrets/setup.env]
    depends_on: [nats]

  # docker compose -f deploy/compose.yaml run --rm operator status
  operator:
    <<: *command
    profiles: [commands]
    env_file: [wulin.env, secrets/operator.env]
    environment:
      WULIN_URL: http://gateway:8080
      WULIN_SEAL_KEY_FILE: /run/secrets/seal.key
    secrets: [seal.key]

  gateway:
    <<: *service
    command: [serve, gateway]
    env_file: [wulin.env, secrets/gateway.env]
    ports: ["${HTTP_ADDRESS:-127.0.0.1:8080}:8080"]

  arena-sim:
    <<: *service
    command: [serve, arena-sim]
    env_file: [wulin.env, secrets/arena-sim.env]

  diagnostics:
    <<: *service
    command: [serve, diagnostics]
    env_file: [wulin.env, secrets/diagnostics.env]

  replay-store:
    <<: *service
    command: [serve, replay-store]
    env_file: [wulin.env, secrets/replay-store.env]
    environment:
      WULIN_SEAL_KEY_FILE: /run/secrets/seal.key
    secrets: [seal.key]

  mail-ingress:
    <<: *service
    command: [serve, mail-ingress]
    env_file: [wulin.env, secrets/mail-ingress.env]
    ports: ["${SMTP_ADDRESS:-127.0.0.1:2525}:2525", "127.0.0.1:8025:8025"]

  npc-agent:
    <<: *service
    command: [serve, npc-agent]
    env_file: [wulin.env, secrets/npc-agent.env]

  mail-egress:
    <<: *service
    command: [serve, mail-egress]
    env_file: [wulin.env, secrets/mail-egress.env]
    # Replicas share the Maildir, and must not share a projection.
    volumes: ["outbox:/data"]
    environment:
      WULIN_OUTBOX: /data/outbox
      WULIN_DATA_DIR: /tmp

  vault:
    <<: *service
    command: [serve, vault]
    env_file: [wulin.env, secrets/vault.env]
    volumes: ["vault:/data"]

  pal-bridge-proxy:
    <<: *service
    command: [serve, pal-bridge-proxy]
    env_file: [wulin.env, secrets/pal-bridge-proxy.env]

volumes:
  nats:
  outbox:
  vault:

secrets:
  seal.key: {file: secrets/seal.key}
