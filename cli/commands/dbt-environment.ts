import type { Options } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { DBT_COMMON_OPTIONS, DBT_SELECTION_OPTIONS, NODE_TYPE_OPTIONS } from './dbt-options';

/** The flags that dbt also takes from a variable: `--fail-fast` from DBT_FAIL_FAST, or from DBT_ENGINE_FAIL_FAST. */
const FROM_VARIABLES =
  `clean-project-files-only debug defer defer-state empty exclude-resource-type fail-fast favor-state
  full-refresh indirect-selection introspect log-format log-format-file log-level log-level-file log-path print quiet
  resource-type sample store-failures use-colors version-check warn-error warn-error-options write-json`.split(
    /\s+/,
  );

const SWITCHES = new Map([
  ...['1', 'true', 't', 'yes', 'y', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'f', 'no', 'n', 'off'].map((word) => [word, false] as const),
]);

/** What the environment says of those of a command's flags that the command line leaves open. */
export function flagsFromEnvironment(
  options: Readonly<Record<string, Options>>,
  given: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  const entries = FROM_VARIABLES.flatMap((flag) => {
    const suffix = flag
      .replace(/resource-type$/, '$&s')
      .replaceAll('-', '_')
      .toUpperCase();
    const variable = [`DBT_ENGINE_${suffix}`, `DBT_${suffix}`].find((name) => process.env[name]);
    const option = options[flag];
    if (!option || !variable || given[flag] !== undefined) return [];
    return [
      [
        flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
        valueOf(variable, option),
      ] as const,
    ];
  });
  return Object.fromEntries(entries);
}

function valueOf(variable: string, { type, choices, array, coerce }: Options): unknown {
  const text = process.env[variable] ?? '';
  if (type !== 'boolean' && !choices) return coerce ? coerce(text) : text;
  const words = text
    .toLowerCase()
    .trim()
    .split(array ? /\s+/ : /\n/);
  const allowed = choices ?? [...SWITCHES.keys()];
  if (!words.every((word) => allowed.includes(word)))
    throw new HeadwaterError(
      `${variable} is '${text}'. Set it to ${choices ? `one of ${choices.join(', ')}` : 'true or false'}.`,
    );
  return array ? words : choices ? words[0] : SWITCHES.get(words[0] ?? '');
}

const GLOBAL: Readonly<Record<string, Options>> = {
  ...DBT_COMMON_OPTIONS,
  ...DBT_SELECTION_OPTIONS,
  ...NODE_TYPE_OPTIONS,
};

/** dbt takes its global flags before the command too, as in `dbt --debug run`. Moves them behind it. */
export function commandFirst(args: readonly string[]): string[] {
  let next = 0;
  for (let word = args[0]; word?.startsWith('-'); word = args[next]) {
    const [name = '', value] = word.replace(/^--?(no-)?/, '').split('=');
    const [, option] =
      Object.entries(GLOBAL).find(([flag, { alias = [] }]) => [flag, alias].flat().includes(name)) ?? [];
    if (!option) return [...args];
    next += option.type === 'boolean' || value !== undefined ? 1 : 2;
  }
  return [...args.slice(next), ...args.slice(0, next)];
}
