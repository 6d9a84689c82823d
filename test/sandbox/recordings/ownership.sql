-- Recorded on Materialize v26.39.0-dev.0.
-- What each change takes of a role that owns the object and little else.
CREATE ROLE deployer
CREATE ROLE steward
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE SCHEMA work
CREATE SCHEMA hidden
CREATE TABLE hidden.t (a int)
CREATE TYPE hidden.ints AS LIST (ELEMENT TYPE = int4)
CREATE SECRET hidden.pw AS 'postgres'
CREATE CONNECTION work.pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, PASSWORD SECRET hidden.pw)
CREATE CONNECTION work.k TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
GRANT USAGE, CREATE ON SCHEMA work TO deployer
GRANT CREATE ON CLUSTER idle TO deployer
GRANT USAGE ON CONNECTION work.pg, work.k TO deployer

-- Naming a relation takes nothing. A type, a secret or a connection takes USAGE on it and on its schema.
@deployer CREATE VIEW work.v AS SELECT * FROM hidden.t
@deployer SELECT * FROM work.v
  error 42501: permission denied for SCHEMA "materialize.hidden"
@deployer CREATE TABLE work.x (a hidden.ints)
  error 42501: permission denied for SCHEMA "materialize.hidden"
@deployer CREATE CONNECTION work.x TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, PASSWORD SECRET hidden.pw)
  error 42501: permission denied for SCHEMA "materialize.hidden"
@deployer CREATE TABLE work.mine (a int)
@deployer CREATE TABLE work.next (a int)
@deployer CREATE SOURCE work.old IN CLUSTER idle FROM POSTGRES CONNECTION work.pg (PUBLICATION 'shop') FOR TABLES (orders)
@deployer CREATE SINK work.out IN CLUSTER idle FROM work.mine INTO KAFKA CONNECTION work.k (TOPIC 'recorded-owned') FORMAT JSON ENVELOPE DEBEZIUM
@deployer CREATE TABLE work.hook FROM WEBHOOK BODY FORMAT TEXT
@deployer CREATE SOURCE work.x FROM WEBHOOK BODY FORMAT TEXT
  error 42501: permission denied for CLUSTER "quickstart"
@deployer CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mine IN CLUSTER idle AS SELECT 1
  error XX000: cannot replace table work.mine with materialized view work.x

-- ALTER SINK takes CREATE on the sink's cluster, and reading the new input.
@deployer ALTER SINK work.out SET FROM hidden.t
  error 42501: permission denied for SCHEMA "materialize.hidden"
REVOKE CREATE ON CLUSTER idle FROM deployer
@deployer ALTER SINK work.out SET FROM work.next
  error 42501: permission denied for CLUSTER "idle"
@deployer CREATE INDEX ON work.mine (a)
  error 42501: permission denied for CLUSTER "quickstart"

-- Without any privilege on the schema.
REVOKE ALL ON SCHEMA work FROM deployer
@deployer COMMENT ON TABLE work.mine IS 'mine'
@deployer ALTER TABLE work.next RENAME TO later
@deployer ALTER SOURCE work.old ADD SUBSOURCE items
@deployer GRANT SELECT ON work.mine TO steward
  error 42501: permission denied for SCHEMA "materialize.work"
@deployer DROP TABLE work.later
  error 42501: permission denied for SCHEMA "materialize.work"
@deployer SHOW CREATE TABLE work.mine
  error 42501: permission denied for SCHEMA "materialize.work"
@deployer ALTER TABLE hidden.t OWNER TO steward
  error 42501: must be a member of "steward"
GRANT steward TO deployer
@deployer ALTER TABLE hidden.t OWNER TO steward
  error 42501: must be owner of TABLE materialize.hidden.t
@deployer ALTER TABLE work.mine OWNER TO steward
  error 42501: permission denied for SCHEMA "materialize.work"

-- Schemas, clusters and default privileges.
CREATE DATABASE other
CREATE SCHEMA other.blue
CREATE SCHEMA other.green
GRANT deployer TO materialize
ALTER SCHEMA other.blue OWNER TO deployer
@deployer ALTER SCHEMA other.blue SWAP WITH green
  error 42501: must be owner of SCHEMA other.green
ALTER SCHEMA other.green OWNER TO deployer
@deployer ALTER SCHEMA other.blue SWAP WITH green
  error 42501: permission denied for DATABASE "other"
@deployer DROP SCHEMA other.blue
  error 42501: permission denied for DATABASE "other"
@deployer ALTER DEFAULT PRIVILEGES FOR ROLE deployer IN SCHEMA other.blue GRANT SELECT ON TABLES TO steward
  error 42501: permission denied for DATABASE "other"
@deployer ALTER CLUSTER idle SET (SIZE '50cc')
  error 42501: must be owner of CLUSTER idle
-- The sandbox differs: it names only the first of the objects that the role does not own.
@deployer ALTER CLUSTER idle SWAP WITH quickstart
  error 42501: must be owner of CLUSTER idle, CLUSTER quickstart
