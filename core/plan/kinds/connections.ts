import { ProjectError } from '../../errors';
import { type Connection, formatName, type Secret } from '../../model';
import { type ConnectionType, type Option, printOption } from '../../sql';
import { sqlTarget } from '../server-kind';
import type { Sql } from '../steps/step';
import { type KindRules, mismatch } from './kind';
import { compareOptions } from './options';

export const secret: KindRules<Secret> = {
  create({ name, value, origin }) {
    if (value) return { type: 'create-secret', name, value: { type: 'sensitive', value } };
    throw new ProjectError([
      `${origin ? `${origin}: ` : ''}Secret ${formatName(name)} is not on the server and has no value. Give it one.`,
    ]);
  },
  compare: () => [],
};

const DEFAULTS: Partial<Record<ConnectionType, Readonly<Record<string, string>>>> = {
  POSTGRES: { PORT: '5432', 'SSL MODE': 'disable' },
  MYSQL: { PORT: '3306', 'SSL MODE': 'disabled' },
  'SQL SERVER': { PORT: '1433', 'SSL MODE': 'disabled' },
  'SSH TUNNEL': { PORT: '22' },
};

/** Up to v26.39 the server refuses every `ALTER CONNECTION` of these. */
const LATE_TO_ALTER: readonly ConnectionType[] = ['SQL SERVER', 'AWS GLUE SCHEMA REGISTRY'];
const ALL_ALTER_SINCE = 2604000;

function canAlter(type: ConnectionType, option: string, version: number): boolean {
  if (type === 'KAFKA') return !option.startsWith('PROGRESS TOPIC');
  if (type === 'ICEBERG CATALOG') return false;
  if (version < ALL_ALTER_SINCE && LATE_TO_ALTER.includes(type)) return false;
  return !['SSH TUNNEL', 'AWS PRIVATELINK', 'REGISTRY'].includes(option);
}

function validation({ validate }: Connection): Option[] {
  return validate === undefined ? [] : [{ name: 'VALIDATE', value: { type: 'boolean', value: validate } }];
}

export const connection: KindRules<Connection> = {
  create(declared) {
    const { name, connectionType, options } = declared;
    return { type: 'create-connection', name, connectionType, options, withOptions: validation(declared) };
  },
  compare(declared, live, _sameData, version) {
    if (declared.connectionType !== live.connectionType)
      return mismatch('type', declared.connectionType, live.connectionType);
    // One statement for all options, since the server tries the connection after each.
    const actions: ((reveal: boolean) => string)[] = [];
    const validate = validation(declared).map((option) => ` WITH (${printOption(option)})`);
    const statement: Sql = (reveal) =>
      `ALTER ${sqlTarget(declared)} ${actions.map((action) => action(reveal)).join(', ')}${validate.join('')}`;
    // The server adds the keys of a tunnel to its stored statement.
    const stored = live.options.filter(({ name }) => !name.startsWith('PUBLIC KEY'));
    return compareOptions(declared.options, stored, {
      defaults: DEFAULTS[declared.connectionType],
      alter(name, option) {
        if (!canAlter(declared.connectionType, name, version)) return undefined;
        actions.push((reveal) => (option ? `SET (${printOption(option, { reveal })})` : `DROP (${name})`));
        return statement;
      },
    });
  },
};
