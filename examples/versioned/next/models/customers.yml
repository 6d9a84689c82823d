models:
  - name: customers
    latest_version: 2
    versions:
      - v: 1
        deprecation_date: 2025-01-01
      - v: 2
