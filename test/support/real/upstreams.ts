import { existsSync } from 'node:fs';
import { type Fixtures, readFixtures } from './fixtures';
import { loadPostgres } from './postgres';
import { GIVEN } from './settings';

/** Fills the real upstreams that are given from a test's fixtures. Every host of a kind is the same server. */
export async function loadUpstreams(targets: string[]) {
  const [folder, another] = new Set(targets.filter((target) => existsSync(target)));
  if (another) throw new Error('On a real server, all hosts share one folder of fixtures.');
  if (!folder) return;
  const fixtures = readFixtures(folder);
  // A test that names a Postgres of its own has filled it.
  if (GIVEN.postgres && targets.every((target) => target === folder)) await loadPostgres(fixtures);
  if (GIVEN.mysql) await (await import('./mysql')).loadMysql(fixtures);
  if (GIVEN.kafka) await (await import('./kafka')).loadKafka(fixtures);
  if (GIVEN.registry) await loadRegistry(fixtures);
}

async function loadRegistry({ subjects }: Fixtures) {
  for (const { name, ...schema } of subjects) {
    const response = await fetch(`${GIVEN.registry}/subjects/${encodeURIComponent(name)}/versions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(schema),
    });
    if (!response.ok) throw new Error(`The registry refused ${name}: ${await response.text()}`);
  }
}
