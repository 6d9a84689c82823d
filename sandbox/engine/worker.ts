// PGlite blocks the thread that it runs on, so it has this one to itself.
import { parentPort, workerData } from 'node:worker_threads';
import { protocol, type PGlite } from '@electric-sql/pglite';
import { Body } from '../wire/frames';
import { openDatabase } from './folder';
import type { PostgresError, Reply, Request, Step, StepResult, WorkerSettings } from './steps';

const { serialize } = protocol;

function encode({ sql, types = [], values = [], input, mode }: Step): Uint8Array[] {
  if (mode === 'describe') {
    const statement = { type: 'S', name: 'described' } as const;
    const parse = serialize.parse({ name: statement.name, text: sql, types: [...types] });
    return [serialize.close(statement), parse, serialize.describe(statement)];
  }
  const bind = serialize.bind({ values: [...values] });
  return [
    serialize.parse({ text: sql, types: [...types] }),
    mode === 'binary' ? withBinaryResults(bind) : bind,
    serialize.execute(),
    // A COPY whose data comes in a later buffer hangs.
    ...(input ? [serialize.copyData(new Uint8Array(input).buffer), serialize.copyDone()] : []),
  ];
}

/** The library's own `binary` option announces one result format and leaves it out. */
function withBinaryResults(bind: Uint8Array): Buffer {
  const patched = Buffer.concat([bind.subarray(0, -2), Buffer.of(0, 1, 0, 1)]);
  patched.writeInt32BE(patched.length - 1, 1);
  return patched;
}

function decodeError(body: Body): PostgresError {
  const fields = new Map<string, string>();
  for (let letter = body.character(); letter !== '\0'; letter = body.character()) {
    fields.set(letter, body.string());
  }
  return { code: fields.get('C') ?? '', message: fields.get('M') ?? '' };
}

function decodeColumn(body: Body): StepResult['columns'][number] {
  const name = body.string();
  const layout = body.bytes(18);
  return { name, size: layout.readInt16BE(10), modifier: layout.readInt32BE(12) };
}

/**
 * PGlite swallows a fault inside the WASM, which leaves a reply that is cut short or looks like an empty result.
 * Either throws here, and so ends the thread.
 */
async function run(database: PGlite, steps: readonly Step[]): Promise<Reply> {
  const request = Buffer.concat([...steps.flatMap(encode), serialize.sync()]);
  const reply = new Body(Buffer.from(await database.execProtocolRaw(request)));
  const results: StepResult[] = [];
  let error: PostgresError | undefined;
  let finished = 0;
  for (;;) {
    const type = reply.character();
    const body = new Body(reply.bytes(reply.int32() - 4));
    const result = results.at(-1);
    const encoding = steps[results.length - 1]?.mode === 'binary' ? 'base64' : 'utf8';
    if (type === '1') results.push({ columns: [], rows: [], count: 0 });
    if (type === 'T') result?.columns.push(...body.list(() => decodeColumn(body)));
    if (type === 'D') result?.rows.push(body.list(() => body.value()?.toString(encoding) ?? null));
    if (type === 'C' && result) result.count = Number(/\d+$/.exec(body.string())?.[0] ?? 0);
    if (type === 'E') error = decodeError(body);
    if ('CTn'.includes(type)) finished++;
    if (type === 'Z') {
      if (!error && finished < steps.length)
        throw new Error('a statement ended with neither a result nor an error');
      if (body.character() === 'E') await database.execProtocolRaw(serialize.query('ROLLBACK'));
      return error ? { type: 'error', error } : { type: 'results', results };
    }
  }
}

async function serve(port: NonNullable<typeof parentPort>, { folder }: WorkerSettings): Promise<void> {
  const database = await openDatabase(folder);
  const answer = async (request: Request): Promise<Reply> => {
    if (request !== 'close') return run(database, request);
    await database.close();
    return { type: 'results', results: [] };
  };
  port.on('message', (request: Request) => void answer(request).then((reply) => port.postMessage(reply)));
}

if (parentPort) void serve(parentPort, workerData as WorkerSettings);
