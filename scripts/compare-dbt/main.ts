// npm run compare-dbt -- DIR [--keep-dbt] [--verbose]
// Compiles a dbt project with real dbt and with headwater, and reports how their manifests differ.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../core/errors';
import { compareManifests, readManifest } from './compare';
import { DBT_TARGET, OUR_TARGET, compileWithDbt, compileWithHeadwater } from './compile';
import { report } from './report';

const USAGE = `Usage: npm run compare-dbt -- DIR [--keep-dbt] [--verbose]

DIR is a dbt project with its packages installed, and a profiles.yml that names a server which both tools may read.
  --keep-dbt  Use the manifest that dbt left in ${DBT_TARGET} last time
  --verbose   List every difference, and not just the first few of each kind`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'keep-dbt': { type: 'boolean' }, verbose: { type: 'boolean' } },
  });
  if (positionals.length !== 1) throw new Error(USAGE);
  // npm runs a script in the package's folder, and says where it was called.
  const dir = resolve(process.env.INIT_CWD ?? '.', ...positionals);
  if (!values['keep-dbt'] || !existsSync(join(dir, DBT_TARGET, 'manifest.json'))) await compileWithDbt(dir);
  const errors = await compileWithHeadwater(dir);
  const comparison = compareManifests(
    readManifest(join(dir, DBT_TARGET)),
    readManifest(join(dir, OUR_TARGET)),
  );
  if (values.verbose) console.log(errors);
  console.log(report(comparison, values.verbose ? Infinity : 3));
  process.exitCode = comparison.differences.length === 0 ? 0 : 1;
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
