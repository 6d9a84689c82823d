import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');

/** Whether sweeps run whole (`npm run test:full`) or as a seeded sample. */
export const FULL = process.env.HEADWATER_TEST_FULL === '1';

/** Decides every sample. */
export const SEED = Number(process.env.HEADWATER_TEST_SEED ?? 20260);

const LOCATIONS = {
  terraform: 'conda/bin/terraform',
  tofu: 'conda/bin/tofu',
  postgres: 'conda/bin/postgres',
  psql: 'conda/bin/psql',
  cdktf: 'cdktf/node_modules/.bin/cdktf',
  dbt: 'dbt/bin/dbt',
  python: 'dbt/bin/python',
};

export type Tool = keyof typeof LOCATIONS | 'chromium';

export const toolPath = (tool: Tool) =>
  tool === 'chromium' ? findChromium() : join(ROOT, '.tools', LOCATIONS[tool]);

/** The browser is the system's: `HEADWATER_TEST_CHROMIUM`, or one on the PATH. */
function findChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  return process.env.HEADWATER_TEST_CHROMIUM || (onPath.find((path) => existsSync(path)) ?? '');
}

/** Keeps every peer from calling home. */
export const QUIET_ENV = {
  CHECKPOINT_DISABLE: '1',
  DISABLE_VERSION_CHECK: '1',
  DO_NOT_TRACK: '1',
  DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
};

/** A suite that needs real programs. Without them it is skipped by name, except in CI, where it fails. */
export function describeWith(tools: Tool[], title: string, body: () => void) {
  const missing = tools.filter((tool) => !existsSync(toolPath(tool)));
  const needs = `${title} (needs ${missing.join(', ')}: run scripts/install-tools)`;
  if (missing.length === 0) {
    describe(title, body);
  } else if (process.env.HEADWATER_REQUIRE_TOOLS === '1') {
    test(title, () => Promise.reject(new Error(needs)));
  } else {
    describe.skip(needs, body);
  }
}
