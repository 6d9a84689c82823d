import { join } from 'node:path';
import { parseTargetUrl, type Target, withSession } from '../core';
import { isWholeCatalogRead } from '../core/catalog/rows';
import type { Scratch } from '../scripts/scratch';
import { CLI } from './programs';
import { startProxy } from './proxy';

const DELAY_MS = 20;

/** A way to the server, and what the table calls it. */
export interface Route {
  readonly target: Target;
  readonly label: string;
}

export interface Traffic {
  readonly statements: readonly string[];
  readonly reads: number;
  readonly leases: number;
  readonly ddl: number;
}

/** The benchmark's own database. Nothing outside it is touched. */
export interface Server {
  readonly target: Target;
  /** The direct one first. */
  readonly routes: readonly Route[];
  /** What `work` sends to the target that it is given. */
  trafficOf(work: (target: Target) => Promise<unknown>): Promise<Traffic>;
  readonly emptySchema: () => Promise<void>;
  dropDatabase(): Promise<void>;
}

export async function startSandbox(scratch: Scratch, ...flags: string[]): Promise<Target> {
  const args = [CLI, 'sandbox', 'start', '--dir', join(scratch.folder(), 'store'), '--port', '0', ...flags];
  const target = parseTargetUrl(await scratch.start(process.execPath, args, /listening on (\S+)\n/));
  await withSession({ ...target, user: 'mz_system' }, async (session) => {
    for (const limit of ['max_objects_per_schema', 'max_sources', 'max_tables'])
      await session.query(`ALTER SYSTEM SET ${limit} = 100000`);
  });
  return { ...target, ssl: { mode: 'disable' } };
}

export async function openServer(base: Target, withDelay: boolean): Promise<Server> {
  const target = { ...base, database: `headwater_bench_${Date.now().toString(36)}` };
  const send = (to: Target, ...statements: string[]): Promise<void> =>
    withSession(to, async (session) => {
      for (const sql of statements) await session.queryText(sql);
    });
  await send(base, `CREATE DATABASE ${target.database}`);
  const distant = withDelay ? [await startProxy(target, { delayMs: DELAY_MS })] : [];
  let statements: string[] = [];
  const counted = await startProxy(target, { onStatement: (sql) => statements.push(sql) });
  return {
    target,
    routes: [{ target, label: '' }, ...distant.map((far) => ({ target: far, label: `, +${DELAY_MS} ms` }))],
    async trafficOf(work) {
      statements = [];
      await work(counted);
      const count = (pattern: RegExp): number => statements.filter((sql) => pattern.test(sql)).length;
      return {
        statements,
        reads: statements.filter(isWholeCatalogRead).length,
        leases: count(/^CREATE TEMPORARY VIEW headwater_lease/),
        ddl: count(/^(CREATE|DROP|ALTER)\b/),
      };
    },
    emptySchema: () => send(target, 'DROP SCHEMA public CASCADE', 'CREATE SCHEMA public'),
    dropDatabase: () => send(base, `DROP DATABASE ${target.database} CASCADE`),
  };
}
