# A collector on ClickHouse. Its secrets go in .env beside this file: see docs/deploying.md.
name: tokenglass

services:
  collector:
    build: ..
    restart: unless-stopped
    command: [serve, --listen, "0.0.0.0:4318", --store, "http://clickhouse:8123/tokenglass"]
    environment:
      TOKENGLASS_READ_TOKENS: ${TOKENGLASS_READ_TOKENS:?set it in deploy/.env}
      TOKENGLASS_INGEST_TOKENS: ${TOKENGLASS_INGEST_TOKENS:-}
      TOKENGLASS_ADMIN_TOKENS: ${TOKENGLASS_ADMIN_TOKENS:-}
      TOKENGLASS_STORE_USER: tokenglass
      TOKENGLASS_STORE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in deploy/.env}
    volumes:
      - ./tokenglass.toml:/etc/tokenglass/tokenglass.toml:ro
    # Only on loopback, since Docker's ports pass a host's firewall by. nginx.conf takes it from here.
    ports:
      - 127.0.0.1:4318:4318
      - 127.0.0.1:4317:4318
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # It answers 503 until ClickHouse is up, so it need not wait for that.
    depends_on: [clickhouse]

  clickhouse:
    image: clickhouse/clickhouse-server:26.11
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: tokenglass
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in deploy/.env}
    volumes:
      - clickhouse:/var/lib/clickhouse
    ulimits:
      nofile: 262144

volumes:
  clickhouse:
