-- Recorded on Materialize v26.39.0-dev.0.
-- Which connections can be altered. Nothing is validated, so no host is asked.
CREATE SECRET pw AS 'postgres'
CREATE CONNECTION keys TO AWS (ACCESS KEY ID 'k', SECRET ACCESS KEY SECRET pw, REGION 'eu-west-1') WITH (VALIDATE = false)
CREATE CONNECTION other_keys TO AWS (ACCESS KEY ID 'o', SECRET ACCESS KEY SECRET pw, REGION 'eu-west-1') WITH (VALIDATE = false)
CREATE CONNECTION bastion TO SSH TUNNEL (HOST 'db.test', USER 'me')
CREATE CONNECTION other_bastion TO SSH TUNNEL (HOST 'db.test', USER 'you')
CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres) WITH (VALIDATE = false)
CREATE CONNECTION my TO MYSQL (HOST 'mysql.test', USER app) WITH (VALIDATE = false)
CREATE CONNECTION ms TO SQL SERVER (HOST 'db.test', DATABASE shop, USER app, PASSWORD SECRET pw) WITH (VALIDATE = false)
CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT) WITH (VALIDATE = false)
CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test:8081') WITH (VALIDATE = false)
CREATE CONNECTION glue TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION = keys, REGISTRY = 'one') WITH (VALIDATE = false)
CREATE CONNECTION lake TO ICEBERG CATALOG (CATALOG TYPE = 's3tablesrest', URL = 'https://db.test/iceberg', WAREHOUSE = 'one', AWS CONNECTION = keys) WITH (VALIDATE = false)

ALTER CONNECTION keys SET (REGION = 'us-east-1') WITH (VALIDATE = false)
ALTER CONNECTION bastion SET (PORT = 2222) WITH (VALIDATE = false)
ALTER CONNECTION pg SET (USER = 'app'), SET (PORT = 5433) WITH (VALIDATE = false)
ALTER CONNECTION pg SET (DATABASE = 'postgres') WITH (VALIDATE = false)
ALTER CONNECTION my SET (USER = 'other') WITH (VALIDATE = false)
ALTER CONNECTION ms SET (USER = 'other') WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION ms SET (DATABASE = 'other') WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION broker SET (BROKER = 'kafka.test:9093') WITH (VALIDATE = false)
ALTER CONNECTION csr SET (URL = 'http://registry.test:8082') WITH (VALIDATE = false)
ALTER CONNECTION glue SET (REGISTRY = 'two') WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION glue SET (AWS CONNECTION = other_keys) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION lake SET (WAREHOUSE = 'two') WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way

-- Tunnels
ALTER CONNECTION pg SET (SSH TUNNEL = bastion) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION pg SET (SSH TUNNEL = other_bastion) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION pg DROP (SSH TUNNEL) WITH (VALIDATE = false)
ALTER CONNECTION my SET (SSH TUNNEL = bastion) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION broker SET (SSH TUNNEL = bastion) WITH (VALIDATE = false)
ALTER CONNECTION csr SET (SSH TUNNEL = bastion) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
CREATE CONNECTION through TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, SSH TUNNEL bastion) WITH (VALIDATE = false)
ALTER CONNECTION through SET (USER = 'app') WITH (VALIDATE = false)
ALTER CONNECTION through SET (SSH TUNNEL = other_bastion) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
ALTER CONNECTION through DROP (SSH TUNNEL) WITH (VALIDATE = false)
  error XX000: storage error: u_ cannot be altered in the requested way
