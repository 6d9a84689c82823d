import { cpus } from 'node:os';
import { resolve } from 'node:path';
import yargs from 'yargs';
import { reportFailure } from '../cli/failure';
import { describeTarget, parseTargetUrl, type Target, withSession } from '../core';
import { Scratch } from '../scripts/scratch';
import type { Result } from './contest';
import { ownPlan, savedPlan, startUp } from './contests/commands';
import { cutoverDryRun } from './contests/cutover';
import { models } from './contests/dbt';
import { swapDelay } from './contests/swap';
import { terraformPlan } from './contests/terraform';
import { openServer, startSandbox } from './server';

/** In an order in which each finds on the server what it needs, or builds it. */
const CONTESTS = { swap: swapDelay, apply: savedPlan, terraform: terraformPlan, plan: ownPlan, dbt: models };

const flags = yargs(process.argv.slice(2))
  .usage(
    'npm run bench -- [options]\n\nTime headwater beside its peers, and print a Markdown table for each server.',
  )
  .options({
    url: {
      type: 'string',
      describe: 'Also measure on this server, in a database that is made for it and then dropped',
    },
    sandbox: {
      type: 'boolean',
      default: true,
      describe: 'Measure on a sandbox; --no-sandbox leaves that out',
    },
    sizes: { type: 'number', array: true, default: [100, 1000, 10_000], describe: 'Objects in a project' },
    'url-sizes': { type: 'number', array: true, default: [100], describe: 'The same, with --url' },
    tables: { type: 'number', array: true, default: [200, 2000], describe: 'Tables in a cutover' },
    'peers-up-to': { type: 'number', default: 1000, describe: 'The largest size at which peers run too' },
    rounds: { type: 'number', default: 3, describe: 'Runs of each command; quick ones get more' },
    distant: { type: 'boolean', describe: 'Measure again with 20 ms added to each round trip' },
    official: {
      type: 'string',
      describe: "The official provider's binary",
      coerce: (path: string) => resolve(path),
    },
    only: {
      type: 'string',
      array: true,
      choices: [...Object.keys(CONTESTS), 'help', 'cutover'],
      describe: 'Run only these',
    },
  })
  .strict()
  .parseSync();

const isWanted = (name: string): boolean => flags.only?.includes(name) ?? true;

const seconds = (value: number | undefined): string =>
  value === undefined ? '' : `${value.toPrecision(3)} s`;

function printRow(count: number | undefined, result: Result): void {
  const { work, cold, ours, peer, theirs, reads, megabytes, remark } = result;
  const own = ours ?? cold;
  const versus = own && theirs ? [peer, seconds(theirs), (own / theirs).toPrecision(2)] : ['', '', ''];
  const remarks = [megabytes && `${Math.round(megabytes)} MB`, remark].filter(Boolean).join(', ');
  const cells = [
    count?.toLocaleString('en-US'),
    work,
    seconds(cold),
    seconds(ours),
    ...versus,
    reads,
    remarks,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

function printHead(title: string): void {
  console.log(`\n${title}\n`);
  console.log('| Objects | Work | Cold | Warm | Peer | Its time | Ratio | Reads | Remarks |');
  console.log('| --: | --- | --: | --: | --- | --: | --: | --: | --- |');
}

async function withScratch(use: (scratch: Scratch) => Promise<void>): Promise<void> {
  const scratch = new Scratch();
  await use(scratch).finally(() => scratch.clear());
}

async function measure(scratch: Scratch, base: Target, count: number): Promise<void> {
  const server = await openServer(base, flags.distant === true);
  const arena = { ...flags, scratch, server, count, peers: count <= flags.peersUpTo };
  try {
    for (const [, contest] of Object.entries(CONTESTS).filter(([name]) => isWanted(name)))
      for await (const result of contest(arena)) printRow(count, result);
  } finally {
    await server.dropDatabase();
  }
}

async function main(): Promise<void> {
  console.log(`${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}, Node ${process.version}`);
  if (flags.url !== undefined) {
    const target = parseTargetUrl(flags.url);
    const { rows } = await withSession(target, (session) => session.queryText('SHOW mz_version'));
    printHead(`Materialize ${rows[0]?.[0] ?? ''}, at ${describeTarget(target)}`);
    for (const count of flags.urlSizes) await withScratch((scratch) => measure(scratch, target, count));
  }
  if (!flags.sandbox) return;
  printHead('The sandbox');
  if (isWanted('help')) printRow(undefined, await startUp(flags.rounds));
  for (const count of Object.keys(CONTESTS).some(isWanted) ? flags.sizes : [])
    await withScratch(async (scratch) => measure(scratch, await startSandbox(scratch), count));
  for (const tables of isWanted('cutover') ? flags.tables : [])
    await withScratch(async (scratch) => printRow(tables, await cutoverDryRun(scratch, tables)));
}

main().catch(reportFailure);
