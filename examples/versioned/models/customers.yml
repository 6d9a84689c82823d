models:
  - name: customers
    latest_version: 1
    versions:
      - v: 1
