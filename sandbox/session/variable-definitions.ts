import { parseName, printName } from '../../core/sql';
import { parseInterval } from '../catalog/options';
import { fail } from '../catalog/sql-error';

export interface VariableDefinition {
  readonly default: string;
  /** Gives a value as `SHOW` prints it, or refuses it. Absent for a variable that cannot be set. */
  readonly read?: (name: string, values: readonly string[]) => string;
  /** Whether clients are told of each change. */
  readonly reported?: boolean;
}

type Reader = NonNullable<VariableDefinition['read']>;

const INVALID = { code: '22023' };

const text: Reader = (name, [value = '', another]) =>
  another === undefined ? value : fail(`parameter "${name}" expects a single value`, INVALID);

function wrongType(name: string, type: string): never {
  return fail(`parameter "${name}" requires a "${type}" value`, INVALID);
}

const boolean: Reader = (name, values) => {
  const value = text(name, values);
  if (/^(t|true|on)$/i.test(value)) return 'on';
  return /^(f|false|off)$/i.test(value) ? 'off' : wrongType(name, 'boolean');
};

const integer: Reader = (name, values) =>
  /^-?\d+$/.exec(text(name, values))?.[0] ?? wrongType(name, 'integer');

const TIME_UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000 });

const duration: Reader = (name, values) => {
  const [, amount, unit] =
    /^\s*(\d+)\s*(us|ms|s|min|h|d)?\s*$/.exec(text(name, values)) ?? wrongType(name, 'duration');
  const milliseconds = parseInterval(`${amount ?? ''}${unit ?? 'ms'}`);
  const [largest, size] = TIME_UNITS.find(([, size]) => milliseconds > 0 && milliseconds % size === 0) ?? [
    'ms',
    1,
  ];
  return milliseconds === 0 ? '0' : `${milliseconds / size} ${largest}`;
};

function oneOf(...allowed: string[]): Reader {
  return (name, values) => {
    const value = text(name, values);
    const found = allowed.find((choice) => choice.toLowerCase() === value.toLowerCase());
    const hint = `Available values: ${allowed.join(', ')}.`;
    return found ?? fail(`invalid value for parameter "${name}": "${value}"`, { ...INVALID, hint });
  };
}

/** Drivers set these to what they are already. */
function fixed(value: string, accepted: RegExp): VariableDefinition {
  const read: Reader = (name, values) =>
    accepted.test(values.join(', '))
      ? value
      : fail(`parameter "${name}" can only be set to "${value}"`, INVALID);
  return { default: value, read, reported: true };
}

/** The weaker levels of the standard are all raised to `serializable`. */
const isolation: Reader = (name, values) =>
  oneOf(
    'serializable',
    'strong session serializable',
    'strict serializable',
  )(
    name,
    values.map((value) => value.replace(/^(read (un)?committed|repeatable read)$/i, 'serializable')),
  );

export const MESSAGE_LEVELS = [
  'debug5',
  'debug4',
  'debug3',
  'debug2',
  'debug1',
  'log',
  'info',
  'notice',
  'warning',
  'error',
];

const flag = (initial: 'on' | 'off'): VariableDefinition => ({ default: initial, read: boolean });

/** By the name that `SHOW` gives each. */
export const VARIABLES: Readonly<Record<string, VariableDefinition>> = {
  application_name: { default: '', read: text, reported: true },
  auto_route_catalog_queries: flag('on'),
  client_encoding: fixed('UTF8', /^'?(utf-?8|unicode)'?$/i),
  client_min_messages: { default: 'notice', read: oneOf(...MESSAGE_LEVELS) },
  cluster: { default: 'quickstart', read: text, reported: true },
  cluster_replica: { default: '', read: text, reported: true },
  current_object_missing_warnings: flag('on'),
  database: { default: 'materialize', read: text, reported: true },
  DateStyle: fixed('ISO, MDY', /^(iso|mdy)(, *(iso|mdy))?$/i),
  emit_introspection_query_notice: flag('on'),
  emit_plan_insights_notice: flag('off'),
  emit_timestamp_notice: flag('off'),
  emit_trace_id_notice: flag('off'),
  enable_session_rbac_checks: flag('off'),
  extra_float_digits: { default: '3', read: integer },
  idle_in_transaction_session_timeout: { default: '2 min', read: duration },
  integer_datetimes: { default: 'on', reported: true },
  IntervalStyle: fixed('postgres', /^postgres$/i),
  is_superuser: { default: 'off' },
  max_identifier_length: { default: '255' },
  max_query_result_size: { default: '1GB', read: text },
  mz_version: { default: '', reported: true },
  real_time_recency: flag('off'),
  real_time_recency_timeout: { default: '10 s', read: duration },
  search_path: {
    default: 'public',
    read: (_, values) => values.map((value) => printName([value])).join(', '),
    reported: true,
  },
  server_version: { default: '9.5.0', reported: true },
  server_version_num: { default: '90500' },
  sql_safe_updates: flag('off'),
  standard_conforming_strings: fixed('on', /^(t|true|on)$/i),
  statement_logging_sample_rate: { default: '0.1', read: text },
  statement_timeout: { default: '1 min', read: duration },
  TimeZone: { default: 'UTC', read: oneOf('UTC', 'GMT', '+00:00'), reported: true },
  transaction_isolation: { default: 'strict serializable', read: isolation },
  welcome_message: flag('on'),
};

const NAMES = new Map(Object.keys(VARIABLES).map((name) => [name.toLowerCase(), name]));

export function variableName(written: string): string | undefined {
  return NAMES.get(written.toLowerCase());
}

/** The schemas in the text of a `search_path`. */
export function splitSearchPath(path: string): string[] {
  return (path.match(/"(?:[^"]|"")+"|[^,\s]+/g) ?? []).map((name) =>
    name.startsWith('"') ? parseName(name).join('.') : name.toLowerCase(),
  );
}
