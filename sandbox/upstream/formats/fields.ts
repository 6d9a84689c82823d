import type { Column } from '../../../core/sql';
import type { TextRow } from '../../engine/engine';
import { requireKnown } from '../fixtures/lines';
import { jsonMembers } from './json';

/** A column of an Avro or Protobuf record, whose messages the fixtures give as JSON. */
export interface Field extends Column {
  /** The member of the JSON object that holds it. */
  readonly member: string;
  readonly read: (json: string | undefined) => string | null;
  /** The fields of a nested record. Lazy, since a schema may refer to itself. */
  readonly nested?: () => readonly Field[];
}

export function readRecord(fields: readonly Field[], json: string): TextRow {
  const members = jsonMembers(json);
  requireKnown('field', members.keys(), [...new Set(fields.map((field) => field.member))]);
  return fields.map(({ member, read, notNull }) => {
    const value = read(members.get(member));
    if (value === null && notNull) throw new Error(`field "${member}" is required`);
    return value;
  });
}
