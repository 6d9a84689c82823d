import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite, type PGliteOptions } from '@electric-sql/pglite';
import { FUNCTIONS } from './prelude/functions';
import { TYPES } from './prelude/types';

/** Stands for the version of Postgres inside PGlite, the layout of tables, and prelude/types.ts. */
const FORMAT_VERSION = 1;
const MARKER = 'headwater.json';
const FUNCTIONS_HASH = createHash('sha256').update(FUNCTIONS).digest('hex').slice(0, 16);

const SETTINGS = [
  // Ours come first, so that they stand in for builtins of the same name.
  'search_path=mz,pg_catalog',
  'timezone=UTC',
  'shared_buffers=32MB',
  'temp_buffers=64MB',
  'work_mem=32MB',
  'min_wal_size=2MB',
  'max_locks_per_transaction=2048',
  'client_min_messages=error',
  'log_min_messages=panic',
];

function start(options: PGliteOptions): Promise<PGlite> {
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])];
  return PGlite.create({ ...options, startParams });
}

/** Opens the database in `folder`, or one in memory. A new one starts as a copy of the template. */
export async function openDatabase(folder?: string): Promise<PGlite> {
  if (folder === undefined) {
    return start({ loadDataDir: new Blob([fs.readFileSync(join(await template(), 'data.tar'))]) });
  }
  if (!fs.existsSync(folder)) {
    const staging = `${folder}.new`;
    fs.rmSync(staging, { recursive: true, force: true });
    fs.cpSync(join(await template(), 'data'), staging, { recursive: true });
    fs.renameSync(staging, folder);
  }
  const functions = readMarker(folder);
  const database = await start({ dataDir: folder });
  if (functions !== FUNCTIONS_HASH) {
    await database.exec(FUNCTIONS);
    writeMarker(folder);
  }
  return database;
}

/** Refuses a folder of another format, and says which functions it holds. */
function readMarker(folder: string): unknown {
  const marker = JSON.parse(fs.readFileSync(join(folder, MARKER), 'utf8')) as Record<string, unknown>;
  if (marker.formatVersion === FORMAT_VERSION) return marker.functions;
  throw new Error(
    `its rows are in format ${String(marker.formatVersion)}, and this headwater reads format ${FORMAT_VERSION}`,
  );
}

function writeMarker(folder: string): void {
  const path = join(folder, MARKER);
  fs.writeFileSync(
    `${path}.new`,
    JSON.stringify({ formatVersion: FORMAT_VERSION, functions: FUNCTIONS_HASH }),
  );
  fs.renameSync(`${path}.new`, path);
}

/** Initialising a database takes seconds and most of a gigabyte, so it is done once for each user. */
async function template(): Promise<string> {
  const cache = cacheFolder();
  const hash = createHash('sha256').update(TYPES).update(FUNCTIONS).digest('hex').slice(0, 16);
  const path = join(cache, `engine-${FORMAT_VERSION}-${hash}`);
  if (fs.existsSync(path)) return path;

  const staging = fs.mkdtempSync(`${path}.new-`);
  try {
    await buildTemplate(staging);
    fs.renameSync(staging, path);
  } catch (error) {
    // Another sandbox may have got there first.
    if (!fs.existsSync(path)) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
  return path;
}

async function buildTemplate(path: string): Promise<void> {
  const data = join(path, 'data');
  const database = await start({ dataDir: data, initDbStartParams: ['--wal-segsize=1'] });
  await database.exec(TYPES + FUNCTIONS);
  const unused = await database.query<{ oid: number }>('SELECT oid FROM pg_database WHERE datistemplate');
  await database.exec('CHECKPOINT');
  // Postgres's own templates are two thirds of the files, and nothing opens them.
  for (const { oid } of unused.rows) {
    const files = join(data, 'base', String(oid));
    fs.rmSync(files, { recursive: true });
    fs.mkdirSync(files);
  }
  fs.writeFileSync(
    join(path, 'data.tar'),
    Buffer.from(await (await database.dumpDataDir('none')).arrayBuffer()),
  );
  await database.close();
  writeMarker(data);
}

function cacheFolder(): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'headwater');
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
    return folder;
  } catch {
    // With no home to write to, as in some containers, the template serves this start alone.
    return fs.mkdtempSync(join(tmpdir(), 'headwater-cache-'));
  }
}
