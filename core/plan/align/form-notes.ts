import {
  type Export,
  formatName,
  lastPart,
  optionNamed,
  readsDatabase,
  sameName,
  sameReference,
  type Source,
} from '../../model';
import { didYouMean } from '../../suggest';
import type { Pipeline } from './align-source';
import { heldSourceWarning, mixedSourceWarning } from '../checks/mixed-sources';
import { noteLeftOut } from '../dependents/kept-columns';
import type { Context, Declaration } from '../context';
import { printOption } from '../../sql';
import { RETENTION } from '../kinds/ingestion';
import { compareOptions } from '../kinds/options';
import { scratchName } from '../scratch';

/** Says where the server's syntax is not the project's. None of it needs a statement. */
export function noteForms(
  { source, exports, live }: Pipeline,
  aligned: readonly Declaration[],
  context: Context,
): void {
  const declared = source.resource;
  const placed = aligned.map(({ resource }) => resource).find((resource) => resource.kind === 'source');
  const mixed = live && mixedSourceWarning(live, context.catalog);
  if (mixed) context.note('mixed-syntax', live.name, mixed);
  if (source.selected && !context.strategy.continuesCutover)
    noteHeld([declared, ...exports.map(({ resource }) => resource)], context);
  if (source.selected && declared.syntax === 'legacy' && placed?.syntax === 'tables') {
    if (live?.syntax === 'tables') {
      context.note(
        'server-migrated',
        declared.name,
        'The server has this source in the table syntax. The code works as it is, and can be rewritten to match.',
      );
    } else {
      context.note(
        'created-as-table',
        declared.name,
        'The server accepts only the table syntax, so this source is built as its migration would have left it.',
      );
    }
  }
  if (source.selected && placed && !sameName(placed.name, declared.name)) {
    context.note(
      'other-source-name',
      declared.name,
      `On the server, the source of these tables is named ${formatName(placed.name)}.`,
    );
  }

  const placedExports = new Map(
    aligned.flatMap(({ resource, written }) =>
      resource.kind === 'export' ? [[written, resource] as const] : [],
    ),
  );
  for (const { resource, written, selected } of exports) {
    if (!selected) continue;
    const form = placedExports.get(written)?.form ?? 'primary';
    const found = context.catalog.export(resource.name);
    const exists = found !== undefined;
    const [held, ...stated] = [found, resource, declared].map((each) =>
      optionNamed(each?.withOptions ?? [], RETENTION),
    );
    if (found?.form === 'table' && held && !stated.some(Boolean)) {
      const message = `It has ${printOption(held)}, which the project does not declare. The server cannot change that for such a table, so it stays until the table is replaced.`;
      context.note('keeps-retention', resource.name, message);
    }
    if (!context.scope.newColumns) noteLeftOut(resource, found?.leftOut ?? [], context);
    if (resource.form === 'table' && form !== 'table') noteOldForm(resource, form, exists, context);
    if (!exists && live && readsDatabase(live.ingestion) && live.upstreamTables && !source.forced) {
      noteUnknownTable(resource, live.upstreamTables, context);
    }
  }
}

/** An old source that holds its rows itself is kept under the name of what is now its table. */
function noteHeld(pipeline: readonly (Source | Export)[], context: Context): void {
  for (const { name } of pipeline) {
    const held = context.catalog.item(scratchName(name, 'kept'));
    const warning = held?.kind === 'source' ? heldSourceWarning(held) : undefined;
    if (warning) {
      context.note('cutover', name, warning);
      return;
    }
  }
}

function noteOldForm(
  { name, withOptions }: Export,
  form: 'subsource' | 'primary',
  exists: boolean,
  context: Context,
): void {
  const later = "The server's migration will make it a table, with no new snapshot.";
  if (form === 'primary')
    context.note('still-primary', name, `This is still the data of an old-syntax source. ${later}`);
  else if (exists) context.note('still-subsource', name, `This is still a subsource. ${later}`);
  else
    context.note(
      'created-as-subsource',
      name,
      `This is created as a subsource, because its source has the old syntax. ${later}`,
    );
  const live = context.catalog.export(name)?.withOptions ?? [];
  const lacking = compareOptions(withOptions, live, { declaredOnly: true });
  if (lacking.length > 0) {
    const options = lacking.map(({ property }) => property.toUpperCase()).join(' and ');
    context.note(
      'options-need-table',
      name,
      `Only a table can have ${options}. Once this is one, the plan will offer to replace it.`,
    );
  }
}

/** The catalog's list may be out of date, so this is a warning and the server has the last word. */
function noteUnknownTable(
  { name, reference }: Export,
  upstream: readonly (readonly string[])[],
  context: Context,
): void {
  if (upstream.some((table) => sameReference(table, reference))) return;
  const suggestion = didYouMean(lastPart(reference), upstream.map(lastPart));
  const message = `The source saw no upstream table ${formatName(reference)} when it last looked. Unless the table is newer than that, this step will fail.`;
  context.note('unknown-upstream-table', name, message + suggestion);
}
