import { cpus } from 'node:os';
import { resolve } from 'node:path';
import yargs from 'yargs';
import { reportFailure } from '../cli/failure';
import { Scratch } from '../scripts/scratch';
import { CONTESTS, type Result, startUp } from './contests';
import { startServer } from './server';

const seconds = (value: number | undefined): string =>
  value === undefined ? '' : `${value.toPrecision(3)} s`;

function printRow(count: number | undefined, { work, ours, peer, theirs, megabytes, remark }: Result): void {
  const versus = ours && theirs ? [peer, seconds(theirs), (ours / theirs).toPrecision(2)] : ['', '', ''];
  const remarks = [megabytes && `${Math.round(megabytes)} MB`, remark].filter(Boolean).join(', ');
  console.log(`| ${[count?.toLocaleString('en-US'), work, seconds(ours), ...versus, remarks].join(' | ')} |`);
}

async function main(): Promise<void> {
  const flags = yargs(process.argv.slice(2))
    .usage(
      'npm run bench -- [options]\n\nTime headwater beside its peers on a sandbox, and print a Markdown table.',
    )
    .options({
      sizes: { type: 'number', array: true, default: [100, 1000, 10_000], describe: 'Objects in a project' },
      'peers-up-to': { type: 'number', default: 1000, describe: 'The largest size at which peers run too' },
      rounds: { type: 'number', default: 3, describe: 'Runs of each command; quick ones get more' },
      official: {
        type: 'string',
        describe: "The official provider's binary",
        coerce: (path: string) => resolve(path),
      },
      only: { type: 'string', array: true, choices: Object.keys(CONTESTS), describe: 'Run only these' },
    })
    .strict()
    .parseSync();

  console.log(`${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}, Node ${process.version}\n`);
  console.log('| Objects | Work | headwater | Peer | Its time | Ratio | Remarks |');
  console.log('| --: | --- | --: | --- | --: | --: | --- |');
  printRow(undefined, await startUp(flags.rounds));
  for (const count of flags.sizes) {
    const scratch = new Scratch();
    try {
      const arena = {
        ...flags,
        scratch,
        count,
        peers: count <= flags.peersUpTo,
        server: await startServer(scratch),
      };
      for (const [name, contest] of Object.entries(CONTESTS)) {
        if (flags.only?.includes(name) === false) continue;
        for await (const result of contest(arena)) printRow(count, result);
      }
    } finally {
      await scratch.clear();
    }
  }
}

main().catch(reportFailure);
