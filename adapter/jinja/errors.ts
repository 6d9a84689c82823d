import { HeadwaterError } from '../../core/errors';

/** A spot in a user's file. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export function formatPlace({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

/** A macro that was running when an error arose. Without a place, the host called it. */
export interface MacroCall {
  readonly macro: string;
  readonly calledAt: Place | undefined;
}

const CALLS_SHOWN = 8;

/** A template that cannot be parsed or rendered. `calls` starts at the innermost macro. */
export class TemplateError extends HeadwaterError {
  override name = 'TemplateError';

  constructor(
    readonly reason: string,
    readonly place: Place,
    readonly calls: readonly MacroCall[] = [],
    options?: ErrorOptions,
  ) {
    super([`${formatPlace(place)}: ${reason}`, ...describeCalls(calls)].join('\n'), options);
  }
}

function describeCalls(calls: readonly MacroCall[]): string[] {
  const lines = calls.map(
    ({ macro, calledAt }) => `  in macro ${macro}${calledAt ? `, called at ${formatPlace(calledAt)}` : ''}`,
  );
  const hidden = lines.length - CALLS_SHOWN;
  if (hidden > 1) lines.splice(CALLS_SHOWN / 2, hidden, `  ... ${hidden} more calls`);
  return lines;
}

/** Stops an operation on values. The interpreter adds the place. */
export function fail(reason: string): never {
  throw new HeadwaterError(reason);
}

/** The template is right, and uses something that we lack. */
export class UnsupportedError extends HeadwaterError {}

/** What we lack must never read as undefined, since a template would take that for "no" and go on. */
export function unsupported(what: string, advice = ''): never {
  throw new UnsupportedError(`${what} is not supported by headwater${advice && `. ${advice}`}`);
}

/** Whether a text of names, with white space between them, has this one. */
export function lists(names: string, name: string): boolean {
  return names.includes(name) && names.split(/\s+/).includes(name);
}
