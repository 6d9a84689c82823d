import { z } from 'zod';
import { parseYaml } from './files';
import { check, optional } from './project/yaml-file';

const names = optional(z.array(z.string()), []);
const namesOrAll = optional(
  z.union([z.enum(['all', '*']).transform(() => ['*']), z.array(z.string())], {
    error: 'expected all, or a list of names',
  }),
  [],
);
const optionsSchema = z.strictObject({
  error: namesOrAll,
  include: namesOrAll,
  warn: names,
  exclude: names,
  silence: names,
});

/** What becomes of each warning, by `--warn-error` and `--warn-error-options`. */
export class WarningPolicy {
  readonly options: Readonly<Record<'error' | 'warn' | 'silence', readonly string[]>>;

  constructor(warnError: boolean | undefined, written = '') {
    const document = parseYaml(written, '--warn-error-options');
    const { error, include, warn, exclude, silence } = check(optionsSchema, {
      ...document,
      value: document.value ?? {},
    });
    this.options = {
      error: warnError ? ['*'] : [...error, ...include],
      warn: [...warn, ...exclude],
      silence,
    };
  }

  /** `name` is dbt's name for the warning. One that is named outranks its group, and that outranks `all`. */
  verdictOn(name: string | undefined): 'error' | 'warn' | 'silence' {
    const keys = [name, name?.endsWith('Deprecation') ? 'Deprecations' : undefined, '*'];
    const verdicts = keys.flatMap((key) =>
      (['silence', 'warn', 'error'] as const).filter(
        (verdict) => key !== undefined && this.options[verdict].includes(key),
      ),
    );
    return verdicts[0] ?? 'warn';
  }
}
