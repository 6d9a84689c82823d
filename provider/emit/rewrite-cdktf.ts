import { z } from 'zod';
import { Labels, type Rewriting, type TableForm } from '../../core/emit';
import { formatName, hasSingleOutput, lastPart, sameName } from '../../core/model';
import { descriptionOf } from '../schema';
import { TABLE_TYPES } from '../schema/lookup';
import type { State } from '../stack/state';
import { wholeName } from './attributes';
import { constructsOf, printConstructs } from './constructs';
import { type Entry, entryOf } from './outline';
import { importOf } from './typescript-syntax';

const tracked = z.object({
  mode: z.literal('managed'),
  module: z.undefined().optional(),
  type: z.string(),
  name: z.string(),
  instances: z.tuple([z.object({ index_key: z.undefined().optional(), attributes: z.looseObject({}) })]),
});

/** The constructs to put in the place of each legacy source. `database` is the provider's. */
export function rewriteCdktf(
  forms: readonly TableForm[],
  database: string,
  state: State | undefined,
): Rewriting {
  const resources = (state?.resources ?? []).flatMap((resource) => tracked.safeParse(resource).data ?? []);
  const labels = new Labels();
  const sources = new Map(forms.map((form) => [sourceEntry(form, labels), form]));
  const constructs = [...sources].flatMap(([entry, { source, tables }]) => {
    const own = tables.map((table) => {
      const label = labels.take(lastPart(table.name), table.name.slice(1).join('_'));
      return entryOf(TABLE_TYPES[source.ingestion.connector], [table], label);
    });
    return constructsOf([entry, ...own]);
  });
  const body = printConstructs(constructs, database, (entry) => {
    const legacy = sources.get(entry)?.legacy;
    if (!legacy) return {};
    const before = resources.find(
      ({ type, instances: [{ attributes }] }) =>
        type === entry.description.type && sameName(wholeName(attributes), legacy.name),
    );
    const place = JSON.stringify(legacy.origin ?? formatName(legacy.name)).replace(/[\u2028\u2029]/g, ' ');
    return {
      props: before ? { movedFrom: before.name } : {},
      comment: `In place of ${place}${hasSingleOutput(legacy.ingestion) ? '. What read its rows reads its table now' : ' and its subsources'}.`,
    };
  });
  const code = `${importOf(constructs.map(({ className }) => className))}\n\n${body}\n`;
  return { files: {}, code: forms.length > 0 ? code : undefined, rewritten: forms, notes: [] };
}

function sourceEntry({ source, legacy }: TableForm, labels: Labels): Entry {
  const description = descriptionOf(source, { find: () => undefined });
  if (!description) throw new Error(`no resource type takes a ${source.ingestion.connector} source`);
  const label = labels.take(lastPart(legacy.name) + (hasSingleOutput(source.ingestion) ? '_source' : ''));
  return entryOf(description, [source], label);
}
