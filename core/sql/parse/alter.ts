import type { AlterAction, AlterSystem } from '../ast/alter';
import type { ObjectKind } from '../kinds';
import type { Statement } from '../ast/statement';
import { alterDefaultPrivileges } from './access';
import { CLUSTER_OPTIONS, WAIT_OPTIONS } from './cluster';
import { changeConnection } from './connection';
import { NETWORK_POLICY_OPTIONS, roleAttributes, secretValue } from './create';
import type { Cursor, Reader } from './cursor';
import { dataType } from './data-type';
import { behavior } from './drop';
import { kindKeyword, KINDS, objectName } from './kinds';
import { clusterName, dottedName, identifier, ifExists, ifNotExists, itemName } from './names';
import { option, optionName, options, type OptionTable, RETAIN_HISTORY, withOptions } from './options';
import { assignment } from './session';
import { SINK_OPTIONS } from './sink';
import { ADD_SUBSOURCE_OPTIONS, SOURCE_OPTIONS, tableSelection } from './source';

type Actions = Readonly<Record<string, Reader<AlterAction>>>;

const OWNER: Actions = { 'OWNER TO': (cursor) => ({ type: 'owner', role: identifier(cursor) }) };
const RENAME: Actions = { 'RENAME TO': (cursor) => ({ type: 'rename', to: identifier(cursor) }) };
const SWAP: Actions = { 'SWAP WITH': (cursor) => ({ type: 'swap', with: identifier(cursor) }) };
const MOVE: Actions = { 'SET CLUSTER': (cursor) => ({ type: 'set-cluster', cluster: clusterName(cursor) }) };

function set(table: OptionTable): Reader<AlterAction> {
  return (cursor) => ({ type: 'set-options', options: options(cursor, table) });
}

function reset(table: OptionTable): Reader<AlterAction> {
  return (cursor) => ({ type: 'reset-options', names: cursor.tuple(() => optionName(cursor, table)) });
}

const RELATION: Actions = {
  SET: (cursor) => ({
    type: 'set-options',
    options: [cursor.parenthesized(() => option(cursor, RETAIN_HISTORY))],
  }),
  ...MOVE,
  ...RENAME,
  ...OWNER,
  RESET: (cursor) => ({
    type: 'reset-options',
    names: [cursor.parenthesized(() => optionName(cursor, RETAIN_HISTORY))],
  }),
};

const ACTIONS: Readonly<Partial<Record<ObjectKind, Actions>>> = {
  database: OWNER,
  type: OWNER,
  schema: { ...OWNER, ...RENAME, ...SWAP },
  replica: { ...OWNER, ...RENAME },
  cluster: { ...OWNER, ...RENAME, RESET: reset(CLUSTER_OPTIONS), SET: setClusterOptions, ...SWAP },
  'network-policy': { SET: set(NETWORK_POLICY_OPTIONS) },
  secret: { AS: (cursor) => ({ type: 'set-secret', value: secretValue(cursor) }), ...RENAME, ...OWNER },
  connection: { ...RENAME, ...OWNER },
  index: { RESET: reset(RETAIN_HISTORY), SET: set(RETAIN_HISTORY), ...RENAME, ...OWNER },
  view: RELATION,
  table: { ...RELATION, 'ADD COLUMN': addColumn },
  'materialized-view': {
    ...RELATION,
    'APPLY REPLACEMENT': (cursor) => ({ type: 'apply-replacement', replacement: dottedName(cursor) }),
  },
  sink: {
    RESET: reset(SINK_OPTIONS),
    SET: set(SINK_OPTIONS),
    'SET FROM': (cursor) => ({ type: 'set-from', from: itemName(cursor) }),
    ...MOVE,
    ...RENAME,
    ...OWNER,
  },
  source: {
    ADD: addSubsources,
    DROP: dropSubsources,
    RESET: reset(SOURCE_OPTIONS),
    SET: set(SOURCE_OPTIONS),
    ...MOVE,
    ...RENAME,
    ...OWNER,
    'REFRESH REFERENCES': () => ({ type: 'refresh-references' }),
  },
};

/** After the word `ALTER`. */
export function alter(cursor: Cursor): Statement {
  if (cursor.take('SYSTEM')) return alterSystem(cursor);
  if (cursor.take('DEFAULT PRIVILEGES')) return alterDefaultPrivileges(cursor);
  const kind = cursor.choose(KINDS);
  const actions =
    kind === 'role' ? {} : (ACTIONS[kind] ?? cursor.refuse(`Unsupported ALTER on ${kindKeyword(kind)}`));
  const head = {
    type: 'alter',
    kind,
    ifExists: kind !== 'role' && kind !== 'network-policy' && ifExists(cursor),
    name: objectName(cursor, kind),
  } as const;
  if (kind === 'role') return { ...head, action: alterRole(cursor) };
  if (kind === 'connection' && cursor.atOneOf('ROTATE', 'SET', 'RESET', 'DROP')) {
    return { ...head, action: changeConnection(cursor) };
  }
  return { ...head, action: cursor.choose<Reader<AlterAction>>(actions)(cursor) };
}

function alterSystem(cursor: Cursor): AlterSystem {
  if (cursor.oneOf('SET', 'RESET') === 'SET') return { type: 'alter-system', ...assignment(cursor) };
  return cursor.take('ALL')
    ? { type: 'alter-system' }
    : { type: 'alter-system', variable: identifier(cursor) };
}

function alterRole(cursor: Cursor): AlterAction {
  if (cursor.take('SET')) return { type: 'set-variable', ...assignment(cursor) };
  if (cursor.take('RESET')) return { type: 'reset-variable', variable: identifier(cursor) };
  return { type: 'set-options', options: roleAttributes(cursor) };
}

function setClusterOptions(cursor: Cursor): AlterAction {
  return {
    type: 'set-options',
    options: options(cursor, CLUSTER_OPTIONS),
    withOptions: withOptions(cursor, WAIT_OPTIONS),
  };
}

function addColumn(cursor: Cursor): AlterAction {
  const skip = ifNotExists(cursor) !== undefined;
  const column = { name: identifier(cursor), dataType: dataType(cursor), notNull: false };
  return { type: 'add-column', column, ifNotExists: skip };
}

function addSubsources(cursor: Cursor): AlterAction {
  cursor.oneOf('SUBSOURCE', 'TABLE');
  const tables = cursor.list(tableSelection);
  return { type: 'add-subsources', tables, withOptions: withOptions(cursor, ADD_SUBSOURCE_OPTIONS) };
}

function dropSubsources(cursor: Cursor): AlterAction {
  cursor.oneOf('SUBSOURCE', 'TABLE');
  ifExists(cursor);
  const names = cursor.list(dottedName);
  behavior(cursor);
  return { type: 'drop-subsources', names };
}
