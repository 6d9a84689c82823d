import type { LiveSource, Readable } from '../../../catalog/live';
import { type Name, optionNamed } from '../../../model';
import type { Context, Desired } from '../../context';
import { asItStands } from '../../dependents/readers';
import { RETENTION } from '../../kinds/ingestion';
import { lossMessage, losesRows, MYSQL_TABLES, secondSourceMessage } from './costs';
import { needsCutover, partsOf } from './members';

/** What is to stand in the place of each member that has the old syntax. */
export function successorsOf(members: readonly Readable[], newSource: boolean, context: Context): Desired[] {
  const { catalog } = context;
  const noteMysql = (name: Name): void => {
    const source = catalog.item(name);
    if (source?.kind === 'source' && source.ingestion.connector === 'mysql')
      context.note('cutover', name, MYSQL_TABLES);
  };
  return members.flatMap((live): Desired[] => {
    if (live.kind === 'export' && live.form === 'subsource' && !newSource) {
      noteMysql(live.source);
      return asTable(live, live.source);
    }
    if (!needsCutover(live, catalog)) return [];
    if (partsOf(live, catalog).some((part) => losesRows(part, newSource, catalog)))
      context.note('cutover', live.name, lossMessage(live));
    if (live.kind !== 'source') return asTable(live, []);
    // A source that holds its data cannot give its name to a table and stay.
    if (!newSource && !live.primary) return [];
    noteMysql(live.name);
    return onNewSource(live, context);
  });
}

function asTable(live: Readable, source: Name): Desired[] {
  const object = asItStands(live);
  if (object.kind === 'webhook') return [{ ...object, form: 'table' }];
  return object.kind === 'export' ? [{ ...object, form: 'table', source }] : [];
}

/** The names are those that the server's migration would give, so a project means the same after either. */
function onNewSource(live: LiveSource, context: Context): Desired[] {
  const { catalog } = context;
  const standing = asItStands(live);
  if (standing.kind !== 'source') return [];
  context.note('cutover', live.name, secondSourceMessage(live));

  const { primary, progress, ...source } = standing;
  const name = primary && progress ? progress : source.name;
  const tables = partsOf(live, catalog).flatMap((part) => asTable(part, name));
  if (!primary) {
    const view: Desired[] = progress
      ? [{ kind: 'progress', name: progress, form: 'view', source: name }]
      : [];
    return [{ ...source, syntax: 'tables', progress }, ...view, ...tables];
  }
  // The option was the rows' as long as the source held them.
  const withOptions = [optionNamed(source.withOptions, RETENTION) ?? []].flat();
  return [
    { ...source, name, syntax: 'tables' },
    { ...primary, form: 'table', source: name, withOptions },
    ...tables,
  ];
}
