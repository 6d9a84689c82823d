version: 1
tables:
  public.customers:
    columns: { id: integer not null, name: text }
    primary_key: [id]
