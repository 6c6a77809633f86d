# Two Storyhall nodes behind nginx, on NATS, Redis, Meilisearch and an S3 store. See docs/cluster.md.
# There are no default passwords: deploy/secrets.sh writes them to .env.
name: storyhall

x-service: &service
  restart: unless-stopped

x-telemetry: &telemetry
  <<: *service
  profiles: [telemetry]

x-check: &check
  interval: 5s
  timeout: 5s
  retries: 12
  start_period: 30s

x-nats: &nats
  <<: *service
  image: nats:2.15.3-alpine
  command: [-c, /etc/nats/storyhall.conf]
  configs: [{source: nats, target: /etc/nats/storyhall.conf}]
  healthcheck:
    <<: *check
    test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]

# NATS parses each value as configuration, hence the inner quotes.
x-nats-settings: &nats-settings
  NATS_LISTEN: '"0.0.0.0:4222"'
  NATS_MONITOR: '"127.0.0.1:8222"'
  NATS_CLUSTER: '"0.0.0.0:6222"'
  NATS_STORE: '"/data"'
  NATS_PASSWORD: '"${NATS_PASSWORD:?run deploy/secrets.sh}"'
  NATS_ROUTE_1: '"nats://route:${NATS_PASSWORD}@nats-1:6222"'
  NATS_ROUTE_2: '"nats://route:${NATS_PASSWORD}@nats-2:6222"'
  NATS_ROUTE_3: '"nats://route:${NATS_PASSWORD}@nats-3:6222"'

x-node: &node
  <<: *service
  build: .
  stop_grace_period: 1m
  environment:
    STORYHALL_NATS: nats://storyhall:${NATS_PASSWORD}@nats-1:4222,nats://storyhall:${NATS_PASSWORD}@nats-2:4222,nats://storyhall:${NATS_PASSWORD}@nats-3:4222
    STORYHALL_KURRENT: ${KURRENT_URL:-}
    STORYHALL_REDIS: redis://:${REDIS_PASSWORD}@redis:6379/0
    STORYHALL_MEILISEARCH: http://meilisearch:7700
    STORYHALL_MEILISEARCH_KEY: ${MEILISEARCH_KEY}
    STORYHALL_S3: http://storyhall:${S3_SECRET}@s3:8333/storyhall-media
    STORYHALL_S3_PUBLIC: ${SITE_URL:-http://127.0.0.1:8080}
    STORYHALL_TRUSTED_PROXIES: 172.30.0.0/24
    STORYHALL_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run deploy/secrets.sh}
    STORYHALL_BACKUP_TO: ${BACKUP_URL:-}
    STORYHALL_METRICS: 0.0.0.0:9464 # on the inner network alone
    STORYHALL_OTLP: ${OTLP_URL:-}
    STORYHALL_LOG_FORMAT: json
  depends_on:
    nats-1: {condition: service_healthy}
    nats-2: {condition: service_healthy}
    nats-3: {condition: service_healthy}
    redis: {condition: service_healthy}
    s3: {condition: service_healthy}
    meilisearch: {condition: service_started}
    kurrent: {condition: service_healthy, required: false}

services:
  nginx:
    <<: *service
    image: nginx:1.28.0-alpine
    ports: ["${SITE_LISTEN:-127.0.0.1:8080}:8080"]
    configs: [{source: nginx, target: /etc/nginx/conf.d/default.conf}]
    depends_on:
      storyhall-1: {condition: service_healthy, restart: true}
      storyhall-2: {condition: service_healthy, restart: true}
      s3: {condition: service_healthy, restart: true}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8080/readyz"]

  storyhall-1:
    <<: *node
    volumes: ["storyhall-1:/data"]
  storyhall-2:
    <<: *node
    volumes: ["storyhall-2:/data"]

  nats-1:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-1}
    volumes: ["nats-1:/data"]
  nats-2:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-2}
    volumes: ["nats-2:/data"]
  nats-3:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-3}
    volumes: ["nats-3:/data"]

  redis:
    <<: *service
    image: redis:7.2.11-alpine
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?run deploy/secrets.sh}", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *check
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  meilisearch:
    <<: *service
    image: getmeili/meilisearch:v1.24.0
    environment:
      MEILI_ENV: production
      MEILI_MASTER_KEY: ${MEILISEARCH_KEY:?run deploy/secrets.sh}
      MEILI_NO_ANALYTICS: "true"
    volumes: ["meilisearch:/meili_data"]
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:7700/health"]

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port, which asks for the key, is open to the other containers.
    command: [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -master.telemetry=false, -filer, -s3, -s3.ip.bind=0.0.0.0,
      -s3.port.iceberg=0, -s3.config=/etc/seaweedfs/s3.json]
    configs: [{source: s3, target: /etc/seaweedfs/s3.json}]
    volumes: ["s3:/data"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8333/healthz"]

  # With KURRENT_URL=esdb://kurrent:2113?tls=false in .env, and --profile kurrent. Without TLS the server has no
  # logins, so it is on the inner network alone.
  kurrent:
    <<: *service
    profiles: [kurrent]
    image: kurrentplatform/kurrentdb:25.0.1
    environment:
      KURRENTDB_INSECURE: "true"
      KURRENTDB_TELEMETRY_OPTOUT: "true"
    volumes: ["kurrent:/var/lib/kurrentdb"]
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:2113/health/live"]

  # With OTLP_URL=http://tempo:4318 in .env, and --profile telemetry. See docs/telemetry.md.
  prometheus:
    <<: *telemetry
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/telemetry/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/telemetry/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
  tempo:
    <<: *telemetry
    image: grafana/tempo:2.8.2
    command: [-config.file=/etc/tempo.yml]
    volumes: ["./deploy/telemetry/tempo.yml:/etc/tempo.yml:ro", "tempo:/var/tempo"]
  loki:
    <<: *telemetry
    image: grafana/loki:3.5.3
    volumes: ["loki:/loki"]
  # It reads the nodes' logs through Docker's socket, and so could control Docker.
  alloy:
    <<: *telemetry
    image: grafana/alloy:v1.10.2
    command: [run, --disable-reporting, /etc/alloy/logs.alloy]
    volumes: ["./deploy/telemetry/logs.alloy:/etc/alloy/logs.alloy:ro", "/var/run/docker.sock:/var/run/docker.sock:ro"]
  grafana:
    <<: *telemetry
    image: grafana/grafana:12.1.1
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/secrets.sh}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./deploy/telemetry/grafana-sources.yml:/etc/grafana/provisioning/datasources/storyhall.yml:ro
      - ./deploy/telemetry/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/storyhall.yml:ro
      - ./deploy/telemetry/dashboard.json:/etc/grafana/dashboards/storyhall.json:ro
      - grafana:/var/lib/grafana

configs:
  nats: {file: deploy/nats.conf}
  nginx: {file: deploy/nginx.conf}
  s3:
    content: |
      {"identities": [{"name": "storyhall", "actions": ["Admin", "Read", "Write", "List"],
        "credentials": [{"accessKey": "storyhall", "secretKey": "${S3_SECRET:?run deploy/secrets.sh}"}]}]}

networks:
  default:
    ipam: {config: [{subnet: 172.30.0.0/24, gateway: 172.30.0.1}]}

volumes: {storyhall-1: {}, storyhall-2: {}, nats-1: {}, nats-2: {}, nats-3: {}, redis: {}, meilisearch: {}, s3: {}, kurrent: {},
  prometheus: {}, tempo: {}, loki: {}, grafana: {}}
