-- Recorded on Materialize v26.39.0-dev.
-- What a role that is no superuser may do.
SELECT mz_is_superuser()
  f
CREATE ROLE deployer
CREATE ROLE steward
CREATE ROLE bi
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE SCHEMA work
CREATE TABLE work.theirs (a int)
CREATE CONNECTION work.broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
CREATE SOURCE work.gen IN CLUSTER idle FROM LOAD GENERATOR AUCTION
@deployer CREATE VIEW work.v AS SELECT * FROM work.theirs
  error 42501: permission denied for SCHEMA "materialize.work"
GRANT USAGE, CREATE ON SCHEMA work TO deployer
@deployer CREATE VIEW work.v AS SELECT * FROM work.theirs
@deployer SELECT * FROM work.v
  error 42501: permission denied for TABLE "materialize.work.theirs"
@deployer CREATE MATERIALIZED VIEW work.mv IN CLUSTER idle AS SELECT * FROM work.theirs
  error 42501: permission denied for CLUSTER "idle"
GRANT CREATE ON CLUSTER idle TO deployer
@deployer CREATE MATERIALIZED VIEW work.mv IN CLUSTER idle AS SELECT * FROM work.theirs
GRANT SELECT ON work.theirs TO deployer
@deployer CREATE MATERIALIZED VIEW work.mv2 IN CLUSTER idle AS SELECT * FROM work.theirs
@deployer CREATE INDEX on_theirs IN CLUSTER idle ON work.theirs (a)
  error 42501: must be owner of TABLE materialize.work.theirs
@deployer CREATE INDEX on_mine IN CLUSTER idle ON work.mv2 (a)
@deployer CREATE TABLE work.bids FROM SOURCE work.gen (REFERENCE bids)
GRANT SELECT ON work.gen TO deployer
@deployer CREATE TABLE work.users FROM SOURCE work.gen (REFERENCE users)
@deployer ALTER VIEW work.v OWNER TO steward
  error 42501: must be a member of "steward"
GRANT steward TO deployer
@deployer ALTER VIEW work.v OWNER TO steward
@deployer ALTER MATERIALIZED VIEW work.mv2 OWNER TO steward
@deployer ALTER INDEX work.on_mine OWNER TO deployer
SELECT o.name, r.name FROM mz_objects o JOIN mz_roles r ON r.id = o.owner_id WHERE o.id LIKE 'u%' ORDER BY 1
  bids | deployer
  broker | materialize
  gen | materialize
  mv | deployer
  mv2 | steward
  on_mine | steward
  theirs | materialize
  users | deployer
  v | steward
@deployer COMMENT ON TABLE work.theirs IS 'x'
  error 42501: must be owner of TABLE materialize.work.theirs
@deployer GRANT SELECT ON work.theirs TO bi
  error 42501: must be owner of TABLE materialize.work.theirs
@deployer ALTER TABLE work.theirs RENAME TO mine
  error 42501: must be owner of TABLE materialize.work.theirs
@deployer ALTER SCHEMA work RENAME TO play
  error 42501: must be owner of SCHEMA materialize.work
@deployer CREATE SINK work.out IN CLUSTER idle FROM work.mv2 INTO KAFKA CONNECTION work.broker (TOPIC 'recorded-out') FORMAT JSON ENVELOPE DEBEZIUM
  error 42501: permission denied for CONNECTION "materialize.work.broker"
GRANT USAGE ON CONNECTION work.broker TO deployer
@deployer CREATE SINK work.out IN CLUSTER idle FROM work.mv2 INTO KAFKA CONNECTION work.broker (TOPIC 'recorded-out') FORMAT JSON ENVELOPE DEBEZIUM
  error 42501: permission denied for SCHEMA "materialize.work"
GRANT USAGE ON SCHEMA work TO steward
@deployer CREATE SINK work.out IN CLUSTER idle FROM work.mv2 INTO KAFKA CONNECTION work.broker (TOPIC 'recorded-out') FORMAT JSON ENVELOPE DEBEZIUM
  error 42501: permission denied for TABLE "materialize.work.theirs"
REVOKE CREATE ON CLUSTER idle FROM deployer
@deployer ALTER SINK work.out SET FROM work.theirs
  error XX000: unknown catalog item 'work.out'
@deployer CREATE CLUSTER mine (SIZE '25cc', REPLICATION FACTOR 0)
  error 42501: permission denied for SYSTEM
@deployer CREATE ROLE helper
  error 42501: permission denied for SYSTEM
@deployer SHOW force_source_table_syntax
  off
@deployer SHOW max_tables
  200
@deployer SHOW enable_replacement_materialized_views
  error 42704: unrecognized configuration parameter "enable_replacement_materialized_views"
@deployer ALTER SYSTEM SET max_tables = 1
  error 42501: permission denied to alter system
ALTER SYSTEM SET max_tables = 300
  error 42501: permission denied to alter system
ALTER DEFAULT PRIVILEGES FOR ROLE deployer GRANT SELECT ON TABLES TO bi
  error 42501: must be a member of "deployer"
ALTER DEFAULT PRIVILEGES FOR ALL ROLES GRANT SELECT ON TABLES TO bi
  error 42501: permission denied to ALTER DEFAULT PRIVILEGES FOR ALL ROLES
ALTER ROLE bi SET cluster = idle
ALTER ROLE bi SET search_path = work, public
SELECT parameter_name, parameter_value FROM mz_role_parameters ORDER BY 1
  cluster | idle
  search_path | work, public
CREATE ROLE person WITH LOGIN PASSWORD 'x'
  error 0A000: SUPERUSER and PASSWORD attributes is not supported in this environment. For more information consult the documentation at https://materialize.com/docs/sql/create-role/#details
GRANT CREATEDB ON SYSTEM TO deployer
  error 42501: permission denied to GRANT/REVOKE SYSTEM PRIVILEGES
GRANT INSERT ON work.gen TO bi
DROP ROLE deployer
  error 2BP01: role "deployer" cannot be dropped because some objects depend on it
DROP ROLE bi
  error 2BP01: role "bi" cannot be dropped because some objects depend on it
