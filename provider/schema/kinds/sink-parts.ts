import type { z } from 'zod';
import type { Sink } from '../../../core/model';
import type { SinkOutput } from '../../../core/sql';
import type { Attributes, Strict } from '../define';
import { flag, option, texts, withDefault } from '../fields';
import {
  IN_CLUSTER,
  ITEM,
  item,
  itemAttributes,
  nameAttributes,
  nameOf,
  reference,
  sqlIdentifier,
  writtenIdentifier,
} from '../names';
import { attributesOf, optionsOf } from '../options';
import { unlessEmpty } from '../values';

export const SINK = {
  ...ITEM,
  ...IN_CLUSTER,
  from: reference('The relation to write out.'),
  key: texts('The columns that identify a row, as SQL identifiers.').optional(),
  key_not_enforced: withDefault(
    flag('Take the key on trust, where the server cannot prove it unique.'),
    false,
  ),
  snapshot: withDefault(flag('Whether to start with the rows that are there already.'), true),
};

const SNAPSHOT = { snapshot: option('SNAPSHOT', SINK.snapshot) };

export function sinkOf(
  attributes: Attributes<typeof SINK>,
  output: SinkOutput,
  fields: z.ZodRawShape = {},
): Sink {
  const columns = unlessEmpty((attributes.key ?? []).map(sqlIdentifier));
  return {
    kind: 'sink',
    ...item(attributes),
    cluster: attributes.cluster_name,
    from: nameOf(attributes.from),
    output: { ...output, key: columns && { columns, notEnforced: attributes.key_not_enforced } },
    withOptions: optionsOf({ ...fields, ...SNAPSHOT }, attributes),
  };
}

export function sinkAttributes(live: Sink): Partial<z.input<Strict<typeof SINK>>> {
  return {
    ...itemAttributes(live),
    ...attributesOf(SNAPSHOT, live.withOptions),
    cluster_name: live.cluster,
    from: nameAttributes(live.from),
    key: live.output.key?.columns.map(writtenIdentifier),
    key_not_enforced: live.output.key?.notEnforced,
  };
}
