import { HeadwaterError } from '../../core/errors';
import type { Expectation } from './script';

export class UnknownVariable extends HeadwaterError {
  override name = 'UnknownVariable';
}

/** The `${name}` variables of one script. */
export class Variables extends Map<string, string> {
  fill(text: string, escape = (value: string) => value): string {
    return text.replace(/\$\{([^}]+)\}/g, (_, name: string) => {
      const value = this.get(name);
      if (value === undefined) throw new UnknownVariable(`unknown variable ${name}`);
      return escape(value);
    });
  }

  fillExpectation(expected: Expectation): Expectation {
    if (expected.type === 'rows') {
      return { ...expected, rows: expected.rows.map((row) => row.map((value) => this.fill(value))) };
    }
    if (expected.type !== 'error') return expected;
    const escape = (value: string): string => value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return { ...expected, text: this.fill(expected.text, expected.match === 'regex' ? escape : undefined) };
  }
}
