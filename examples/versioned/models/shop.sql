{{ config(materialized='source') }}
FROM POSTGRES CONNECTION shop_db (PUBLICATION 'shop')
FOR NO TABLES
