import type { ApplyEvent } from '../core/apply/events';
import type { Action, Step } from '../core/plan/plan-types';

const DONE: Readonly<Record<Action, string>> = {
  create: 'created',
  alter: 'updated',
  replace: 'successor built',
  swap: 'renamed',
  retire: 'predecessor dropped',
  drop: 'dropped',
  wait: 'ready',
  verify: 'verified',
  hook: 'hook run',
  deferred: 'planned',
};

const REDRAW_MS = 250;
/** Off a terminal, each report is a line that stays. */
const REPORT_MS = 10_000;

/** A stream, or what takes its lines. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** A check of fewer objects is over before it is worth a line. */
const MANY_CHECKS = 50;

export interface Progress {
  readonly onEvent: (event: ApplyEvent) => void;
  readonly stop: () => void;
}

/** Prints a line for each finished step, and keeps reporting on one that takes long. */
export function showProgress(stream: Output): Progress {
  const running = new Map<Step, { readonly since: number; detail?: string }>();
  const label = ({ kind, name }: Step): string => `${kind.replace('-', ' ')} ${name}`;
  const seconds = (since: number): number => Math.round((Date.now() - since) / 1000);
  const clear = stream.isTTY ? '\r\x1b[K' : '';
  const line = (text: string): void => void stream.write(`${clear}${text}\n`);

  const timer = setInterval(
    () => {
      const [first] = running;
      if (!first || seconds(first[1].since) < 1) return;
      const [step, { since, detail = 'still running' }] = first;
      const status = `${label(step)}: ${detail} [${seconds(since)}s]${running.size > 1 ? `, and ${running.size - 1} more` : ''}`;
      if (stream.isTTY) stream.write(`${clear}${status.slice(0, (stream.columns ?? 80) - 1)}`);
      else line(status);
    },
    stream.isTTY ? REDRAW_MS : REPORT_MS,
  ).unref();

  let shownAt = 0;
  const showCheck = ({ stage, done, total }: Extract<ApplyEvent, { type: 'checking' }>): void => {
    if (total < MANY_CHECKS) return;
    if (done === total) return void stream.write(clear);
    if (Date.now() - shownAt < (stream.isTTY ? REDRAW_MS : REPORT_MS)) return;
    shownAt = Date.now();
    const status = `Checking ${stage} on the server: ${done} of ${total}`;
    if (stream.isTTY) stream.write(`${clear}${status}`);
    else line(status);
  };

  const said = new Set<string>();
  let hasPlanned = false;
  const onEvent = (event: ApplyEvent): void => {
    if (event.type === 'planned') {
      // Only a later plan of the run can know of these, and nobody has been shown that one.
      for (const { code, object, message } of event.plan.notes) {
        const text = `Note: ${object}: ${message}`;
        if (code === 'columns-left-out' && hasPlanned && !said.has(text)) line(text);
        said.add(text);
      }
      hasPlanned = true;
      running.clear();
      return;
    }
    if (event.type === 'checking') {
      showCheck(event);
      return;
    }
    if (event.type === 'lease-held') {
      line(`Waiting for another apply or deploy to send its statements: ${event.holder}`);
      return;
    }
    if (event.type === 'reconnecting') {
      running.clear();
      line('The connection broke. Connecting again, to go on from what the catalog shows.');
      return;
    }
    const { step } = event;
    const { since } = running.get(step) ?? { since: Date.now() };
    if (event.type === 'retrying') {
      line(`${label(step)}: trying again (${event.reason})`);
      return;
    }
    if (event.type !== 'finished')
      return void running.set(step, { since, detail: event.type === 'waiting' ? event.progress : undefined });
    running.delete(step);
    line(`${label(step)}: ${DONE[step.action]}${seconds(since) > 0 ? ` after ${seconds(since)}s` : ''}`);
  };
  return {
    onEvent,
    stop() {
      clearInterval(timer);
      stream.write(clear);
    },
  };
}
