import { reachable } from '../collections';
import { formatName, isObject } from '../model';
import type { ColumnChange, Note, Scope } from '../plan/plan-types';
import { serverKind } from '../plan/server-kind';
import type { Affected } from './affected';
import { type CheckFailure, excerptAt, renderExcerpt } from './check-error';
import type { Fit } from './guarantees';
import type { PlannedRelations } from './outlook';
import { findPosition } from './position';

export function failuresOf(outlook: PlannedRelations, scope: Scope): CheckFailure[] {
  return outlook.affected.flatMap((entry) => {
    const outcome = outlook.outcomeOf(entry);
    return outcome?.type === 'refused' && !entry.mayStayBehind
      ? failureOf(entry, outcome.message, outlook, scope)
      : [];
  });
}

function failureOf(entry: Affected, said: string, outlook: PlannedRelations, scope: Scope): CheckFailure {
  const { object, written, isEdited } = entry;
  const changedInputs = (reader: Affected): Affected[] =>
    outlook.affectedInputs(reader).filter((input) => !outlook.keepsColumns(input));
  const upstream = [...reachable(changedInputs(entry), changedInputs)];
  const causes = (isEdited ? [entry] : upstream.filter((input) => input.isEdited)).map(
    (cause) => cause.object.name,
  );
  const suspects = upstream.flatMap((input) => {
    const outcome = outlook.outcomeOf(input);
    return outcome?.type === 'described' ? (outcome.difference?.retyped ?? []).map(({ name }) => name) : [];
  });

  const find = (sql: string): number | undefined => findPosition(sql, said, suspects);
  const inFile = scope.excerptOf?.(object.name, find);
  const own = written && isObject(written) ? written : object;
  const offset = 'query' in own ? find(own.query) : undefined;
  const excerpt =
    inFile ?? ('query' in own && offset !== undefined ? excerptAt(own.query, offset) : undefined);
  const place = inFile ? `${inFile.file}:${inFile.line}:${inFile.column}` : written?.origin;

  const subject = `${serverKind(object).replace('-', ' ')} ${formatName(object.name)}`;
  const context = isEdited
    ? subject
    : `${subject} would break on the new ${causes.map(formatName).join(' and ')}`;
  const [first = '', ...details] = said.split('\n');
  const lines = [
    `${place === undefined ? '' : `${place}: `}${context}: ${first}`,
    ...(excerpt ? [renderExcerpt(excerpt)] : []),
    ...details.map((detail) => `  ${detail}`),
    ...(isEdited ? [] : ['  Edit or drop it in the same run, or keep the columns that it reads.']),
  ];
  return { name: object.name, causes, message: lines.join('\n') };
}

export function notesOf(outlook: PlannedRelations): Note[] {
  return outlook.affected.flatMap((entry): Note | [] => {
    const outcome = outlook.outcomeOf(entry);
    const object = formatName(entry.object.name);
    if (outcome?.type === 'refused') {
      const message = `As it stands, this cannot read its new inputs (${outcome.message.split('\n')[0]}). It stays on the old ones until it is edited.`;
      return { code: 'breaks-reader', object, message };
    }
    const reason = outcome?.type === 'unknown' ? outcome.reason : outlook.unexplained.get(entry);
    if (reason === undefined) return [];
    return { code: 'unchecked', object, message: `The server has not checked this, since ${reason}.` };
  });
}

export function columnChangesOf(outlook: PlannedRelations, fits: ReadonlyMap<Affected, Fit>): ColumnChange[] {
  return outlook.affected.flatMap((entry) => {
    const outcome = outlook.outcomeOf(entry);
    const fit = fits.get(entry);
    const misfit = typeof fit === 'object' ? fit : undefined;
    if (outcome?.type !== 'described' || !(outcome.difference ?? misfit)) return [];
    const { object } = entry;
    return {
      ...{ object: formatName(object.name), kind: serverKind(object), added: [], removed: [], retyped: [] },
      ...outcome.difference,
      ...misfit,
    };
  });
}
