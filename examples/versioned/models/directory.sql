-- Follows the latest version, and with it any new column.
select * from {{ ref('customers') }}
