# Materialize's emulator and a Postgres upstream, for running the acceptance suite against the real server.
# See docs/testing.md.
services:
  materialize:
    image: materialize/materialized:latest
    ports: ['127.0.0.1:6875:6875', '127.0.0.1:6877:6877']
    depends_on: [postgres]
  postgres:
    image: postgres:18
    command: postgres -c wal_level=logical -c max_replication_slots=200 -c max_wal_senders=200 -c max_connections=400
    environment: { POSTGRES_DB: shop, POSTGRES_PASSWORD: postgres }
    networks:
      default:
        aliases: [db.test, db2.test]
    volumes:
      - ./test/fixtures/acceptance:/fixtures:ro
      - ./test/fixtures/acceptance/upstream.sql:/docker-entrypoint-initdb.d/upstream.sql:ro
