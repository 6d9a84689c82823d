-- Recorded on Materialize v26.39.0-dev.
-- The grants that the server makes by itself.
CREATE SCHEMA marts
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE DATABASE other
SELECT privileges::text FROM mz_schemas WHERE name = 'marts'
  {s_=U/u_,u_=UC/u_}
SELECT privileges::text FROM mz_clusters WHERE name = 'idle'
  {s_=U/u_,u_=UC/u_}
SELECT privileges::text FROM mz_databases WHERE name = 'other'
  {s_=U/u_,u_=UC/u_}
SELECT role_id, object_type, grantee, privileges FROM mz_default_privileges ORDER BY 2
  p | cluster | s_ | U
  p | database | s_ | U
  p | schema | s_ | U
  p | type | p | U
CREATE SOURCE house IN CLUSTER idle FROM LOAD GENERATOR AUCTION FOR ALL TABLES
SELECT name, privileges::text FROM mz_sources WHERE name IN ('house', 'house_progress', 'bids') ORDER BY name
  bids | {u_=r/u_}
  house | {u_=r/u_}
  house_progress | {s_=r/u_,u_=r/u_}
GRANT USAGE ON SCHEMA marts TO mz_support
  error XX000: role name "mz_support" is reserved
GRANT SELECT ON TABLE house_progress TO mz_support
  error XX000: role name "mz_support" is reserved
@mz_system REVOKE USAGE ON SCHEMA marts FROM mz_support
  error XX000: role name "mz_support" is reserved
CREATE ROLE "jo@shop.example"
@mz_system GRANT CREATEDB ON SYSTEM TO "jo@shop.example"
@mz_system GRANT CREATEROLE ON SYSTEM TO PUBLIC
SELECT privileges::text, ARRAY[privileges]::text, privileges FROM mz_system_privileges WHERE mz_internal.mz_aclitem_privileges(privileges) IN ('B', 'R')
  =R/mz_system | {=R/s_} | =R/s_
  jo@shop.example=B/mz_system | {u_=B/s_} | u_=B/s_
@mz_system REVOKE CREATEROLE ON SYSTEM FROM PUBLIC
@mz_system REVOKE CREATEDB ON SYSTEM FROM "jo@shop.example"
