name: versioned
profile: versioned

# Connections are made once, outside dbt. This example makes its own, so that it runs as it is.
on-run-start:
  - >-
    CREATE CONNECTION IF NOT EXISTS shop_db
    TO POSTGRES (HOST 'db.example.com', USER 'postgres', DATABASE 'postgres')
