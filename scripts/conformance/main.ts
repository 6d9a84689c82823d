import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import yargs from 'yargs';
import { HeadwaterError, messageOf } from '../../core/errors';
import { type Limits, type Outcome, replay } from './replay';
import { count, type FileReport, fileReport, renderCounts, renderFile } from './report';
import { parseScript } from './script';
import { asSystem, withFreshServers } from './servers';

interface Settings extends Limits {
  readonly url?: string;
  readonly systemUrl?: string;
  readonly upstreamUrl?: string;
  readonly serverVersion?: string;
}

function scriptsIn(path: string): string[] {
  if (!existsSync(path))
    throw new HeadwaterError(`${path} does not exist. Name a .td file, or a folder of them.`);
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.td'),
  );
  if (names.length === 0) throw new HeadwaterError(`${path} holds no .td files.`);
  return names.sort().map((name) => join(path, name));
}

async function replayFile(file: string, settings: Settings): Promise<Outcome[]> {
  const text = readFileSync(file, 'utf8');
  const commands = parseScript(text);
  const { url, systemUrl, upstreamUrl } = settings;
  if (url) return replay(commands, { url, systemUrl: systemUrl ?? asSystem(url), upstreamUrl }, settings);
  const needsUpstream = /@postgres\b|\bTO POSTGRES\b/i.test(text);
  return withFreshServers({ ...settings, needsUpstream }, (servers) => replay(commands, servers, settings));
}

async function main(): Promise<void> {
  const flags = yargs(process.argv.slice(2))
    .usage(
      'npm run conformance -- PATH...\n\nReplay .td files, or folders of them, and count the statements that pass.',
    )
    .options({
      url: {
        type: 'string',
        describe: 'A server that the scripts may change; by default, a fresh sandbox for each',
      },
      'system-url': { type: 'string', implies: 'url', describe: 'The same server as mz_system' },
      'upstream-url': {
        type: 'string',
        describe: 'The Postgres that scripts call "postgres"; by default, a fresh one',
      },
      'server-version': {
        type: 'string',
        conflicts: 'url',
        describe: 'The release that the scripts come from, for the sandbox to behave as',
      },
      retry: {
        type: 'number',
        default: 2,
        describe: 'Seconds for which a read is repeated until it matches',
      },
      timeout: { type: 'number', default: 15, describe: 'Seconds that one answer may take' },
      'run-disabled': { type: 'boolean', default: false, describe: 'Also run what skip-if turns off' },
      verbose: { type: 'boolean', default: false, describe: 'List each miss' },
      json: { type: 'boolean', default: false, describe: 'Print the report as JSON' },
    })
    .check(
      ({ retry, timeout }) =>
        (retry >= 0 && timeout > 0) || '--retry and --timeout take a number of seconds.',
    )
    .check(
      (given) =>
        [given.url, given['system-url'], given['upstream-url']].every(
          (url) => url === undefined || URL.canParse(url),
        ) || 'A URL looks like postgres://user@host:port/database.',
    )
    .demandCommand(1, 'Name a .td file, or a folder of them.')
    .strictOptions()
    .version(false)
    .parseSync();
  const settings = { ...flags, retryMs: flags.retry * 1000, timeoutMs: flags.timeout * 1000 };
  const files: FileReport[] = [];
  const all: Outcome[] = [];
  for (const file of flags._.map(String).flatMap(scriptsIn)) {
    const report = await replayFile(file, settings).then(
      (outcomes) => (all.push(...outcomes), fileReport(file, outcomes)),
      (error: unknown) => fileReport(file, [], messageOf(error)),
    );
    files.push(report);
    if (!flags.json) console.log(renderFile(report, flags.verbose));
  }
  const total = count(all);
  console.log(
    flags.json ? JSON.stringify({ formatVersion: 1, total, files }, null, 2) : renderCounts('total', total),
  );
  if (files.some(({ error }) => error !== undefined)) process.exitCode = 1;
}

main().catch((error: unknown) => {
  console.error(error instanceof HeadwaterError ? error.message : error);
  process.exitCode = 1;
});
