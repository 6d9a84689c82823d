# Stands in for the shop's Postgres. See docs/upstreams.md.
version: 1
tables:
  public.customers:
    columns:
      id: integer not null
      name: text not null
      password_hash: text
    primary_key: [id]
  public.orders:
    columns:
      id: integer not null
      customer_id: integer not null
      total: numeric(10, 2) not null
      state: order_state not null
    primary_key: [id]
  public.refunds:
    columns:
      order_id: integer not null
      amount: numeric(10, 2) not null
    primary_key: [order_id]
publications:
  shop: [public.customers, public.orders, public.refunds]
