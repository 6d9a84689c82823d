{{ config(materialized='materialized_view') }}
-- Pinned: a new version does not rebuild this.
select count(*) as customers from {{ ref('customers', v=1) }}
