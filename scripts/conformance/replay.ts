import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors';
import { type Mismatch, mismatch } from './compare';
import { Harness, type Servers } from './harness';
import { LeftOut } from './left-out';
import type { Check, Command } from './script';
import { UnknownVariable } from './variables';

export interface Limits {
  /** How long a read may take to give the expected answer. */
  readonly retryMs: number;
  /** How long one answer may take. */
  readonly timeoutMs: number;
  /** Runs what `skip-if` turns off. */
  readonly runDisabled: boolean;
}

export interface Outcome {
  readonly line: number;
  readonly sql: string;
  /** A skip counts against the figure; what is left out does not. `setup` is a directive that went wrong. */
  readonly status: 'pass' | 'fail' | 'skip' | 'left-out' | 'setup';
  readonly reason?: string;
  readonly detail?: string;
}

type Verdict = Omit<Outcome, 'line' | 'sql'>;

const READS = /^[\s(]*(SELECT|SHOW|WITH|VALUES|TABLE)\b/i;
/** Waiting cures none of these. */
const LASTING = /^(unknown |Expected |column .* does not exist|function .* does not exist)/;

export async function replay(
  commands: readonly Command[],
  servers: Servers,
  limits: Limits,
): Promise<Outcome[]> {
  const harness = new Harness(servers, limits.timeoutMs);
  const leftOut = new LeftOut();
  const outcomes: Outcome[] = [];
  try {
    const version = Number(await harness.main.value('SELECT mz_version_num()'));
    for (const command of commands) {
      const { line, versions } = command;
      if (versions && (version < versions.min || version > versions.max)) continue;
      if (command.type === 'check') {
        const verdict = excuse(command, leftOut) ?? (await judge(command, harness, limits));
        outcomes.push({ line, sql: command.sql, ...verdict });
      } else if (
        limits.runDisabled ? command.name !== 'skip-if' : !harness.disabled || command.name === 'skip-end'
      ) {
        const problem = await harness.perform(command).then(
          (known) => (known ? undefined : { reason: `no directive ${command.name}` }),
          (error: unknown) => ({ reason: `${command.name} failed`, detail: messageOf(error) }),
        );
        if (problem) outcomes.push({ line, sql: `$ ${command.name}`, status: 'setup', ...problem });
      }
    }
    return outcomes;
  } finally {
    await harness.close();
  }
}

function excuse({ sql, expected }: Check, leftOut: LeftOut): Verdict | undefined {
  if (expected.type === 'plan' || /^EXPLAIN\b/i.test(sql)) return { status: 'left-out', reason: 'EXPLAIN' };
  const system = leftOut.systemFor(sql);
  return system === undefined ? undefined : { status: 'left-out', reason: `needs ${system}` };
}

async function judge(check: Check, harness: Harness, limits: Limits): Promise<Verdict> {
  if (harness.disabled) return { status: 'skip', reason: 'turned off by skip-if' };
  try {
    const miss = await settle(check, harness, limits);
    return miss ? { status: 'fail', ...miss } : { status: 'pass' };
  } catch (error) {
    if (error instanceof UnknownVariable) return { status: 'skip', reason: error.message };
    return { status: 'fail', reason: 'could not be run', detail: messageOf(error) };
  }
}

/** Rows arrive in their own time, so a read is repeated until it matches. Nothing else is sent twice. */
async function settle(check: Check, harness: Harness, { retryMs }: Limits): Promise<Mismatch | undefined> {
  const sql = harness.variables.fill(check.sql);
  const expected = harness.variables.fillExpectation(check.expected);
  const deadline = Date.now() + retryMs;
  for (let pause = 20; ; pause = Math.min(pause * 2, 250)) {
    const answer = await harness.main.ask(sql);
    const miss = mismatch(expected, answer, harness.mask);
    const lasting = answer.type === 'error' && LASTING.test(answer.message);
    if (!miss || lasting || !READS.test(sql) || Date.now() >= deadline) return miss;
    await sleep(pause);
  }
}
