import { startMaterialize } from '../support/materialize';
import { terraformProject } from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { fixtureUpstreams } from './upstreams';

const source = (name: string, more = '') => `
resource "materialize_connection_kafka" "kafka" {
  name              = "kafka"
  security_protocol = "PLAINTEXT"
  kafka_broker { broker = "kafka.example.com:9092" }
}
resource "materialize_source_kafka" "clicks" {
  name  = "${name}"
  topic = "clicks"
  kafka_connection { name = materialize_connection_kafka.kafka.name }
  ${more}
}`;

/** As constructs synthesize it: the source keeps its address and gives its name to a new table. */
const rewritten = (ofSource = '') => `${source('clicks_source', ofSource)}
provider "materialize" {
  declared_exports = { "materialize.public.clicks" = "materialize.public.clicks_source" }
}
resource "materialize_source_table_kafka" "clicks" {
  name    = "clicks"
  comment = "Page views"
  source { name = materialize_source_kafka.clicks.name }
  format { json = true }
}`;

describeWith(['terraform'], 'a legacy Kafka source that is rewritten as a source and a table', () => {
  test.each(['server', 'code'])(
    'sends no DDL when the %s goes first, and is destroyed whole',
    async (first) => {
      const sandbox = await startMaterialize({ upstreams: fixtureUpstreams() });
      const project = await terraformProject({
        url: sandbox.url,
        hcl: source('clicks', 'comment = "Page views"\nformat { json = true }'),
      });
      await project.apply();

      if (first === 'server') await sandbox.migrate();
      project.write(rewritten());
      expect(await ddlDuring(sandbox, () => project.apply())).toEqual([]);
      project.write(rewritten('comment = "The topic"'));
      expect(await ddlDuring(sandbox, () => project.apply())).toEqual([
        "COMMENT ON SOURCE materialize.public.clicks_progress IS 'The topic'",
      ]);
      if (first === 'code') await sandbox.migrate();
      await project.expectEmptyPlan();

      await project.apply(['-destroy'], { HEADWATER_ALLOW: 'drops-source:*,drops-data:*' });
      expect(await itemIds(sandbox)).toEqual({});
      await sandbox.stop();
    },
  );
});
