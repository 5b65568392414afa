# One machine:  docker compose up
# A cluster:    put CLUSTER_PASSWORD in .env, then docker compose --profile cluster up --scale worker=3
# With that password set, the `scenthound` service only serves, from PostgreSQL and OpenSearch. See docs/deployment.md.

x-scenthound: &scenthound
  build: .
  init: true
  restart: unless-stopped
  environment:
    SCENTHOUND_TOKEN: ${SCENTHOUND_TOKEN:-}
    SCENTHOUND_ENGINE: ${CLUSTER_PASSWORD:+opensearch}
    SCENTHOUND_OPENSEARCH_URL: ${CLUSTER_PASSWORD:+http://opensearch:9200}
    SCENTHOUND_DATABASE_URL: ${CLUSTER_PASSWORD:+postgresql://scenthound@postgres/scenthound}
    PGPASSWORD: ${CLUSTER_PASSWORD:-} # not in the URL, where some characters would need escaping

services:
  scenthound:
    <<: *scenthound
    command: serve --host 0.0.0.0 ${CLUSTER_PASSWORD:+--no-worker}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    depends_on:
      postgres: {condition: service_healthy, required: false}
      opensearch: {condition: service_healthy, required: false}
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 30s

  worker:
    <<: *scenthound
    profiles: [cluster]
    command: worker
    stop_grace_period: 20s
    depends_on:
      postgres: {condition: service_healthy}
      opensearch: {condition: service_healthy}
    healthcheck:
      test: ["CMD", "scenthound", "status"]
      interval: 60s
      start_period: 30s

  postgres:
    image: postgres:17
    profiles: [cluster]
    user: postgres
    restart: unless-stopped
    command: postgres -c max_connections=300
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: scenthound
      POSTGRES_PASSWORD: ${CLUSTER_PASSWORD:-} # the image refuses to start a new database without one
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "scenthound"]
      interval: 5s
      start_period: 30s

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    profiles: [cluster]
    user: "1000"
    restart: unless-stopped
    volumes: ["opensearch:/usr/share/opensearch/data"]
    ulimits:
      nofile: 65536
    environment:
      discovery.type: single-node
      indices.query.bool.max_clause_count: 65536
      OPENSEARCH_JAVA_OPTS: -Xms${OPENSEARCH_HEAP:-1g} -Xmx${OPENSEARCH_HEAP:-1g}
      # It has no login, and no published port. The demo configuration would bring well-known keys.
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
    healthcheck:
      test: ["CMD", "curl", "-fs", "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 10s
      start_period: 120s

volumes:
  data:
  postgres:
  opensearch:
