import { PassThrough } from 'node:stream';
import type { Client } from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { quoteIdentifier, quoteName } from '../../../core/sql';
import { newSlotName } from '../../upstream';
import type { ExportState, Source } from '../source';
import { breakingOnBadValue } from './cast-failure';
import { parseLsn } from './pgoutput';

const BATCH_BYTES = 1 << 20;

/**
 * Copies tables as they were at one LSN, which a temporary slot pins. Each export is committed as soon as
 * it is whole, with that LSN, so a crash repeats only the copy that it interrupted.
 */
export async function snapshot(
  client: Client,
  source: Source,
  exports: readonly ExportState[],
): Promise<void> {
  await client.query('BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ');
  const { rows } = await client.query<{ consistent_point: string }>(
    `CREATE_REPLICATION_SLOT ${newSlotName()} TEMPORARY LOGICAL pgoutput USE_SNAPSHOT`,
  );
  const position = String(parseLsn(rows[0]?.consistent_point ?? ''));
  for (const state of exports) {
    const { id, reference, columns } = state.plan;
    if (!source.exports.has(id)) continue;
    const table = quoteName(reference.slice(-2));
    const counted = await client.query<{ count: string }>(`SELECT count(*) FROM ${table}`);
    await source.beginSnapshot(state, Number(counted.rows[0]?.count));
    const names = columns.map(({ name }) => quoteIdentifier(name)).join(', ');
    for await (const data of wholeLines(copyOut(client, `COPY (SELECT ${names} FROM ${table}) TO STDOUT`))) {
      // The rest of a broken export's copy is passed over, since the connection is needed for the next.
      if (state.broken !== undefined) continue;
      await breakingOnBadValue(source, state, () => source.commit({ changes: [{ id, type: 'copy', data }] }));
    }
    if (state.broken === undefined) await source.commit({ positions: new Map([[state, position]]) });
  }
}

/** A lost connection must end the copy with an error, and never as if the table ended there. */
async function* copyOut(client: Client, sql: string): AsyncIterable<Buffer> {
  const output = new PassThrough();
  const fail = (error?: Error): void =>
    void output.destroy(error ?? new Error('connection closed during a snapshot'));
  client.once('end', fail);
  try {
    yield* client.query(copyTo(sql)).on('error', fail).pipe(output);
  } finally {
    client.off('end', fail);
  }
}

async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf('\n') + 1;
    size += chunk.length;
    if (size < BATCH_BYTES || end === 0) {
      held.push(chunk);
    } else {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [chunk.subarray(end)];
      size = chunk.length - end;
    }
  }
  if (size > 0) yield Buffer.concat(held);
}
