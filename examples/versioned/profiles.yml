versioned:
  target: sandbox
  outputs:
    sandbox:
      type: materialize
      schema: public
      sandbox: true
      sandbox_upstreams:
        # A folder of fixtures, or the host:port of a real Postgres.
        db.example.com: "{{ env_var('SHOP_DB', 'upstream') }}"
