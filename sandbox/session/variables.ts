import type { VariableValue } from '../../core/sql';
import { parseInterval } from '../catalog/options';
import { findParameter, unrecognizedParameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { VARIABLES, splitSearchPath, variableName } from './variable-definitions';

/** `setTimeout` takes no more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One session's variables. Like everything else in a transaction, a `SET` is undone by a rollback. */
export class Variables {
  readonly #defaults: Map<string, string>;
  readonly #committed = new Map<string, string>();
  readonly #staged = new Map<string, string>();
  readonly #local = new Map<string, string>();

  /** `facts` are the values of the variables that cannot be set. */
  constructor(facts: Readonly<Record<string, string>>) {
    const initial = Object.entries(VARIABLES).map(
      ([name, definition]) => [name, definition.default] as const,
    );
    this.#defaults = new Map([...initial, ...Object.entries(facts)]);
  }

  get(name: string): string {
    return (
      this.#local.get(name) ??
      this.#staged.get(name) ??
      this.#committed.get(name) ??
      this.#defaults.get(name) ??
      ''
    );
  }

  /** In milliseconds; zero means no limit. */
  duration(name: string): number {
    return Math.min(parseInterval(this.get(name)), LONGEST_TIMER_MS);
  }

  all(): [string, string][] {
    return Object.keys(VARIABLES).map((name) => [name, this.get(name)]);
  }

  reported(): [string, string][] {
    return this.all().filter(([name]) => VARIABLES[name]?.reported);
  }

  set(written: string, value: VariableValue, { local = false } = {}): void {
    const [name, checked] = this.#check(written, value);
    this.#local.delete(name);
    (local ? this.#local : this.#staged).set(name, checked);
  }

  /** What `RESET` goes back to: a default of the system or the role, or a setting of the startup message. */
  setDefault(written: string, text: string): void {
    this.#defaults.set(
      ...this.#check(written, variableName(written) === 'search_path' ? splitSearchPath(text) : [text]),
    );
  }

  endTransaction(action: 'commit' | 'rollback'): void {
    if (action === 'commit') for (const [name, value] of this.#staged) this.#committed.set(name, value);
    this.#staged.clear();
    this.#local.clear();
  }

  resetAll(): void {
    this.endTransaction('rollback');
    this.#committed.clear();
  }

  #check(written: string, value: VariableValue): [string, string] {
    const name =
      variableName(written) ?? (findParameter(written)?.visible ? written : unrecognizedParameter(written));
    const read = VARIABLES[name]?.read ?? fail(`parameter "${name}" cannot be changed`, { code: '55P02' });
    return [name, value === 'default' ? (this.#defaults.get(name) ?? '') : read(name, value)];
  }
}
