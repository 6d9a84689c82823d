-- Recorded on Materialize v26.39.0-dev.0.
-- The key of a GCP connection is looked at even where the connection is not validated.
CREATE SECRET words AS 'hunter2'
CREATE SECRET empty AS '{}'
CREATE SECRET elsewhere AS '{"token_uri": "https://db.test/token"}'
CREATE SECRET account AS '{"token_uri": "https://oauth2.googleapis.com/token"}'
CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY SECRET words) WITH (VALIDATE = false)
  error XX000: expected value at line 1 column 1
CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY SECRET empty) WITH (VALIDATE = false)
  error XX000: missing field `token_uri` at line 1 column 2
CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY SECRET elsewhere) WITH (VALIDATE = false)
  error XX000: token_uri must be https://oauth2.googleapis.com/token.
CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY SECRET account) WITH (VALIDATE = false)
ALTER CONNECTION gcp SET (SERVICE ACCOUNT KEY SECRET elsewhere) WITH (VALIDATE = false)
  error XX000: token_uri must be https://oauth2.googleapis.com/token.
ALTER SECRET account AS '{"token_uri": "https://db.test/token"}'
  error XX000: token_uri must be https://oauth2.googleapis.com/token.
ALTER SECRET account AS '{"token_uri": "https://oauth2.googleapis.com/token", "project_id": "p"}'
