import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Reporter } from '../../adapter';
import { HeadwaterError, messageOf } from '../../core/errors';
import type { Output } from '../progress';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'none'] as const;
export const LOG_FORMATS = ['text', 'debug', 'json', 'default'] as const;

type Level = (typeof LOG_LEVELS)[number];
type Format = (typeof LOG_FORMATS)[number];

export interface LogFlags {
  readonly quiet?: boolean;
  readonly debug?: boolean;
  readonly print?: boolean;
  readonly logLevel?: Level;
  readonly logFormat?: Format;
  readonly logPath?: string;
  readonly logLevelFile?: Level;
  readonly logFormatFile?: Format;
}

/** dbt's events, by which an orchestrator follows a run, and their codes. */
const CODES = {
  MainReportVersion: 'A001',
  LogTestResult: 'Q007',
  LogModelResult: 'Q012',
  LogSeedResult: 'Q016',
  LogFreshnessResult: 'Q018',
  NodeFinished: 'Q025',
  LogHookEndLine: 'Q033',
  SkippingDetails: 'Q034',
  CommandCompleted: 'Q039',
  CompiledNode: 'Q042',
  MainEncounteredError: 'Z002',
  StatsLine: 'Z023',
  RunResultError: 'Z024',
  Note: 'Z050',
  PrintEvent: 'Z052',
};

export interface LogEvent {
  readonly name: keyof typeof CODES;
  readonly level: Exclude<Level, 'none'>;
  readonly msg: string;
  /** By default, the message. */
  readonly data?: Readonly<Record<string, unknown>>;
  /** It is for programs, and a text log leaves it out. */
  readonly isJsonOnly?: boolean;
}

export interface DbtReporter extends Required<Reporter> {
  readonly emit: (event: LogEvent) => void;
  readonly isJson: boolean;
  /** Takes the lines of something that writes to a stream, such as a run's progress. Nothing if they are not shown. */
  readonly streamOr: (plain: Output) => Output | undefined;
}

/** A process is one invocation. */
const INVOCATION_ID = randomUUID();

function lineOf({ name, level, msg, data = { msg } }: LogEvent, format: Format): string {
  const ts = new Date().toISOString();
  if (format === 'debug') return `${ts.slice(11, -1)} [${level.padEnd(5)}] ${stripVTControlCharacters(msg)}`;
  if (format !== 'json') return msg;
  const info = {
    category: '',
    code: CODES[name],
    extra: {},
    invocation_id: INVOCATION_ID,
    level,
    msg: stripVTControlCharacters(msg).trim(),
    name,
    pid: process.pid,
    thread: 'MainThread',
    ts,
  };
  return JSON.stringify({ data, info });
}

const passes = ({ level, isJsonOnly }: LogEvent, least: Level, format: Format): boolean =>
  LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(least) && (format === 'json' || !isJsonOnly);

/** Unlike dbt, we keep a log file only when a flag asks for one. */
function writeToFile(event: LogEvent, flags: LogFlags): void {
  const { logPath, logLevelFile, logFormatFile } = flags;
  const format = logFormatFile ?? (flags.logFormat === 'json' ? 'json' : 'debug');
  if (
    (logPath ?? logLevelFile ?? logFormatFile) === undefined ||
    !passes(event, logLevelFile ?? 'debug', format)
  )
    return;
  const folder = logPath ?? 'logs';
  try {
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, 'dbt.log'), `${stripVTControlCharacters(lineOf(event, format))}\n`);
  } catch (error) {
    throw new HeadwaterError(
      `Cannot write the log: ${messageOf(error)}. Name another folder with --log-path.`,
    );
  }
}

/** Information goes to `stream`, which for a command whose output is data is stderr. */
export function dbtReporter(flags: LogFlags, stream: Output = process.stdout): DbtReporter {
  const { logFormat: format = 'default' } = flags;
  const least = flags.quiet ? 'error' : flags.debug ? 'debug' : (flags.logLevel ?? 'info');
  const isJson = format === 'json';
  const emit = (event: LogEvent): void => {
    writeToFile(event, flags);
    const isAskedFor = event.name === 'PrintEvent' || event.name === 'CompiledNode';
    const isAside =
      event.name === 'MainEncounteredError' || (event.name === 'Note' && event.level === 'warn');
    if (isAskedFor || passes(event, least, format))
      (isAside && !isJson ? process.stderr : stream).write(`${lineOf(event, format)}\n`);
  };
  const note = (level: LogEvent['level'], msg: string): void => emit({ name: 'Note', level, msg });
  const asNotes: Output = { write: (text) => text.trim() === '' || note('info', text.trimEnd()) };
  return {
    emit,
    isJson,
    invocationId: INVOCATION_ID,
    debug: (message) => note('debug', message),
    info: (message) => note('info', message),
    warn: (message) => note('warn', `Warning: ${message}`),
    print: (msg) => flags.print === false || emit({ name: 'PrintEvent', level: 'info', msg }),
    streamOr: (plain) => (isJson ? asNotes : ['debug', 'info'].includes(least) ? plain : undefined),
  };
}
