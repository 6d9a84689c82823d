# Materialize's emulator and real upstreams, for running the client's suites against them. See docs/testing.md.
# The aliases are the hosts that the tests' connections name. The tests fill each upstream themselves.
services:
  materialize:
    image: materialize/materialized:${MATERIALIZE_VERSION:-latest}
    environment: { MZ_NO_TELEMETRY: '1', MZ_NO_BUILTIN_CONSOLE: '1', MZ_EAT_MY_DATA: '1' }
    ports: ['127.0.0.1:6875:6875', '127.0.0.1:6877:6877']
    depends_on: [postgres, mysql, kafka, registry]

  postgres:
    image: postgres:18
    # The tests count copies of a table in the log.
    command: >-
      postgres -c wal_level=logical -c max_replication_slots=200 -c max_wal_senders=200 -c max_connections=600
      -c logging_collector=on -c log_statement=all -c log_rotation_size=0 -c log_rotation_age=0
    environment: { POSTGRES_HOST_AUTH_METHOD: trust }
    ports: ['127.0.0.1:15432:5432']
    networks:
      default:
        aliases: [db.test, db2.test, db.example.com, db.shop.example, pg.example.com, pg2.example.com]

  mysql:
    image: mysql:8.4
    command: --gtid-mode=ON --enforce-gtid-consistency=ON --binlog-row-metadata=FULL --max-connections=500
    environment: { MYSQL_ALLOW_EMPTY_PASSWORD: 'yes' }
    ports: ['127.0.0.1:13306:3306']
    networks:
      default:
        aliases: [mysql.test, mysql.example.com]

  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:9092,CONTROLLER://:9093,OUTSIDE://:19092
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka.test:9092,OUTSIDE://127.0.0.1:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT,OUTSIDE:PLAINTEXT
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ['127.0.0.1:19092:19092']
    networks:
      default:
        aliases: [kafka.test, kafka.example.com]

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry.test
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka.test:9092
      SCHEMA_REGISTRY_SCHEMA_COMPATIBILITY_LEVEL: none
    ports: ['127.0.0.1:18081:8081']
    depends_on: [kafka]
    networks:
      default:
        aliases: [registry.test, registry.example.com]
