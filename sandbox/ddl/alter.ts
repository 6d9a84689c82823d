import type { Alter, AlterAction, Option } from '../../core/sql';
import { definitionOf, redefined } from '../catalog/definition';
import type { ItemEntry, NamedEntry } from '../catalog/entries';
import { fullName, typeInWords } from '../catalog/names';
import { withoutOptions } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { sourceOf } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { alterCluster } from './clusters';
import { checkCollectionOptions } from './collection-options';
import { alterConnection } from './connections';
import type { Draft } from './context';
import { requireControl, targetOf } from './lookup';
import { rulesOf } from './network-policies';
import { alterOwner } from './owners';
import { rename, swap } from './rename';
import { applyReplacement } from './replacements';
import { alterRole } from './roles';
import { setSecret } from './secrets';
import { setSinkInput, setSinkOptions } from './sinks';
import { alterAddSubsources, refreshReferences } from './subsources';
import { addColumn } from './tables';

type OptionChange = Extract<AlterAction, { type: 'set-options' | 'reset-options' }>;

export async function alter(draft: Draft, statement: Alter): Promise<void> {
  const { action } = statement;
  const entry = targetOf(draft, 'ALTER', statement);
  if (!entry) return;
  if (entry.kind === 'role') {
    alterRole(draft, entry, action);
    return;
  }
  if (action.type === 'owner') {
    alterOwner(draft, entry, action.role);
    return;
  }
  requireControl(draft, entry);
  if (action.type === 'rename') rename(draft, entry, action.to);
  else if (action.type === 'swap') swap(draft, entry, action.with);
  else if (action.type === 'set-options' || action.type === 'reset-options')
    alterOptions(draft, entry, action);
  else if (entry.kind === 'item') await alterItem(draft, entry, action);
  else refuse(draft, entry);
}

function refuse({ catalog }: Draft, entry: NamedEntry): never {
  return fail(`cannot ALTER ${typeInWords(entry)} ${fullName(catalog, entry)} in this way`, {
    code: '0A000',
  });
}

async function alterItem(draft: Draft, item: ItemEntry, action: AlterAction): Promise<void> {
  const definition = definitionOf(item);
  const notAnIngestion = (): never => fail('cannot ALTER this type of source');
  switch (action.type) {
    case 'set-secret':
      return setSecret(draft, item.id, action.value);
    case 'change-connection':
      return definition?.type === 'create-connection'
        ? alterConnection(draft, item, definition, action)
        : refuse(draft, item);
    case 'add-subsources':
      return alterAddSubsources(draft, item, sourceOf(item) ?? notAnIngestion(), action);
    case 'refresh-references':
      return refreshReferences(draft, item, sourceOf(item) ?? notAnIngestion());
    case 'drop-subsources':
      return fail('ALTER SOURCE...DROP SUBSOURCE no longer supported; use DROP SOURCE');
    case 'set-from':
      setSinkInput(
        draft,
        item,
        definition?.type === 'create-sink' ? definition : refuse(draft, item),
        action.from,
      );
      return;
    case 'apply-replacement':
      applyReplacement(draft, item, action.replacement);
      return;
    case 'add-column':
      addColumn(draft, item, action);
      return;
    case 'set-cluster':
      requireFeature(draft.catalog, 'enable_alter_set_cluster');
      return fail('ALTER SET CLUSTER are not supported', { code: '0A000' });
    default:
      refuse(draft, item);
  }
}

function alterOptions(draft: Draft, entry: NamedEntry, change: OptionChange): void {
  const options = change.type === 'set-options' ? change.options : [];
  const names = change.type === 'set-options' ? options.map(({ name }) => name) : change.names;
  if (entry.kind === 'cluster') alterCluster(draft, entry, change);
  else if (entry.kind === 'network-policy')
    draft.catalog.put({ ...entry, rules: rulesOf(draft.catalog, options) });
  else if (entry.kind === 'item') alterItemOptions(draft, entry, names, options);
  else refuse(draft, entry);
}

function alterItemOptions(
  draft: Draft,
  item: ItemEntry,
  names: readonly string[],
  options: readonly Option[],
): void {
  const [name = ''] = names;
  const sink = definitionOf(item);
  if (sink?.type === 'create-sink') {
    setSinkOptions(draft, item, sink, names, options);
    return;
  }
  if (item.type === 'view') fail('VIEW does not support RETAIN HISTORY');
  if (!['RETAIN HISTORY', 'TIMESTAMP INTERVAL'].includes(name))
    fail(`Cannot modify the ${name} of a ${item.type.toUpperCase()}.`);
  if (names.length > 1) fail(`${name} must be only option`);
  checkCollectionOptions(draft.catalog, options, item.columns);
  const definition = definitionOf(item) ?? refuse(draft, item);
  if (name === 'TIMESTAMP INTERVAL' && definition.type !== 'create-source')
    fail('cannot ALTER this type of source');
  if (
    !('withOptions' in definition) ||
    definition.type === 'create-subsource' ||
    definition.type === 'create-table-from-source'
  ) {
    fail('internal error: planner should have rejected invalid alter retain history item type');
  }
  draft.catalog.put(
    redefined(item, {
      ...definition,
      withOptions: [...withoutOptions(definition.withOptions, name), ...options],
    }),
  );
}
