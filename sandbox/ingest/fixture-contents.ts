import { optionText, optionTexts } from '../catalog/options';
import type { TextRow } from '../engine/engine';
import type { Endpoint } from '../upstream';
import type { FixtureFolder } from '../upstream/fixtures/folder';
import type { PlacedRow } from '../upstream/fixtures/lines';
import { fixtureRows, fixtureTables } from '../upstream/fixtures/tables';
import { readTopic } from '../upstream/fixtures/topics';
import { topicDecoder } from '../upstream/formats/envelope';
import type { ExportPlan, SourcePlan } from './plan';
import { breakage } from './schema-change';

/** What a folder holds for one source at one moment. */
export interface Contents {
  /** The rows that an export should now have, or why it is broken for good. */
  readonly of: (plan: ExportPlan) => { readonly rows: readonly PlacedRow[] } | { readonly broken: string };
  /** `revision` counts the times that the files changed the source. */
  readonly progress: (revision: bigint) => { readonly offset: bigint; readonly rows: readonly TextRow[] };
}

export function contentsOf(folder: FixtureFolder, source: SourcePlan, endpoint: Endpoint): Contents {
  return endpoint.connector === 'kafka'
    ? topicContents(folder, source)
    : databaseContents(folder, source, endpoint);
}

function topicContents(folder: FixtureFolder, { ingestion: { options } }: SourcePlan): Contents {
  const { messages, ends } = readTopic(folder, optionText(options, 'TOPIC') ?? '');
  const starts = optionTexts(options, 'START OFFSET').map(Number);
  const wanted = messages.filter(({ partition, offset }) => offset >= (starts[partition] ?? 0));
  return {
    of: ({ decoding }) => ({ rows: topicDecoder(decoding).rows(wanted) }),
    progress: () => ({
      offset: BigInt(messages.length),
      rows: [
        ...ends.map((end, partition) => [`[${partition},${partition}]`, String(end)]),
        [`(${ends.length - 1},)`, '0'],
      ],
    }),
  };
}

function databaseContents(folder: FixtureFolder, { ingestion }: SourcePlan, endpoint: Endpoint): Contents {
  const tables = fixtureTables(folder, endpoint, optionText(ingestion.options, 'PUBLICATION'));
  const byName = new Map(tables.map((table) => [[table.schema, table.name].join('.'), table]));
  return {
    of: (plan) => {
      const table = byName.get(plan.reference.slice(-2).join('.'));
      const broken = breakage(endpoint.connector, plan, table);
      return table && broken === undefined
        ? { rows: fixtureRows(folder, table, plan.columns) }
        : { broken: broken ?? '' };
    },
    progress: (revision) => ({ offset: revision, rows: [progressRow(endpoint.connector, revision)] }),
  };
}

function progressRow(connector: Endpoint['connector'], revision: bigint): TextRow {
  if (connector === 'mysql') return ['0'.repeat(32), 'f'.repeat(32), String(revision)];
  return [connector === 'sql-server' ? `\\x${revision.toString(16).padStart(20, '0')}` : String(revision)];
}
