{{ config(materialized='source_table') }}
FROM SOURCE {{ ref('shop') }} (REFERENCE public.customers)
