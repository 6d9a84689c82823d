{{ config(materialized='source_table') }}
-- A table has the columns that the upstream had when it was created, so this one has `email`.
FROM SOURCE {{ ref('shop') }} (REFERENCE public.customers)
