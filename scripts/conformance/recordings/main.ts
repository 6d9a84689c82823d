import { readFileSync, writeFileSync } from 'node:fs';
import yargs from 'yargs';
import { HeadwaterError } from '../../../core/errors';
import { parseRecording, printRecording } from './recording';
import { run, versionOf } from './server';

async function main(): Promise<void> {
  const flags = yargs(process.argv.slice(2))
    .usage(
      'npm run record -- --url URL --system-url URL FILE...\n\nSend scripts to an empty Materialize, and write its answers into them.',
    )
    .options({
      url: { type: 'string', demandOption: true, describe: 'The server, as the role materialize' },
      'system-url': { type: 'string', demandOption: true, describe: 'The same server as mz_system' },
      timeout: { type: 'number', default: 180, describe: 'Seconds that one answer may take' },
    })
    .check(
      (given) =>
        [given.url, given['system-url']].every((url) => URL.canParse(url)) ||
        'A URL looks like postgres://user@host:port/database.',
    )
    .demandCommand(1, 'Name the scripts to record.')
    .strictOptions()
    .version(false)
    .parseSync();
  const server = { url: flags.url, systemUrl: flags.systemUrl, patienceMs: flags.timeout * 1000 };
  const version = await versionOf(server);
  for (const file of flags._.map(String)) {
    const exchanges = await run(server, parseRecording(file, readFileSync(file, 'utf8')).exchanges);
    writeFileSync(file, printRecording({ version, exchanges }));
    console.log(`${file}: ${exchanges.length} answers`);
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof HeadwaterError ? error.message : error);
  process.exitCode = 1;
});
