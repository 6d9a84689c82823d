# What the recordings' hosts held when they were recorded.
version: 1
tables:
  public.orders:
    columns: { id: integer not null, customer: text, total: integer, note: text }
    primary_key: [id]
  public.items:
    columns: { id: integer not null, order_id: integer, sku: text }
    primary_key: [id]
  public.refunds:
    columns: { order_id: integer not null, amount: integer }
    primary_key: [order_id]
  odd.tickets:
    columns: { id: integer not null, state: ticket_state, notes: text }
    primary_key: [id]
  odd.items:
    columns: { id: bigint }
  odd.partial:
    columns: { id: bigint }
    replica_identity: default
publications:
  shop: [public.orders, public.items, public.refunds]
  small: [public.orders, public.items]
  odd: [odd.tickets, public.items]
  wide: [public.items, odd.items, odd.partial]
  nothing: []
topics:
  clicks: { partitions: 1 }
  taps: { partitions: 1 }
