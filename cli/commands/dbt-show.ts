import type { TextResult } from '../../core';
import { HeadwaterError } from '../../core/errors';
import type { Shown } from '../../workflows/dbt/show';
import { TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { printJson } from '../terminal';
import { dbtCommand } from './dbt-command';
import { dbtReporter } from './dbt-log';
import { DBT_COMMON_OPTIONS, DBT_SELECTION_OPTIONS, NODE_TYPE_OPTIONS, RUN_OPTIONS } from './dbt-options';

const OPTIONS = {
  ...DBT_COMMON_OPTIONS,
  ...TARGET_OPTIONS,
  ...TIMEOUT_OPTION,
  ...DBT_SELECTION_OPTIONS,
  'indirect-selection': NODE_TYPE_OPTIONS['indirect-selection'],
  inline: {
    type: 'string',
    requiresArg: true,
    describe: 'A query, which may use Jinja, in place of a selection',
  },
  threads: { ...RUN_OPTIONS.threads, hidden: true },
} as const;

const show = dbtCommand(
  'show',
  "Preview a model's rows as its file has it, deployed or not; sends no DDL",
  {
    ...OPTIONS,
    limit: {
      type: 'number',
      requiresArg: true,
      defaultDescription: '5',
      describe: 'How many rows, or -1 for all',
      coerce(count: number): number {
        if (Number.isSafeInteger(count) && count >= -1) return count;
        throw new HeadwaterError('--limit takes a whole number, or -1 for all rows.');
      },
    },
    output: { choices: ['text', 'json'], describe: 'How to print the rows' },
  } as const,
  async (flags) => {
    const { showDbt } = await import('../../workflows/dbt/show.js');
    const reporter = dbtReporter(flags, process.stderr);
    for (const shown of await showDbt(flags, reporter)) {
      const { node, result } = shown;
      for (const line of undeployedLines(shown)) reporter.info(line);
      if (flags.output === 'json') printJson({ node, show: recordsOf(result) });
      else {
        if (!flags.quiet) console.log(`Previewing ${node === undefined ? 'inline node' : `node '${node}'`}:`);
        console.log(tableOf(result));
      }
    }
  },
);

const explain = dbtCommand(
  'explain',
  "Print the server's plan for a model as its file has it, deployed or not; sends no DDL",
  {
    ...OPTIONS,
    stage: {
      choices: ['raw', 'decorrelated', 'locally-optimized', 'optimized', 'physical'],
      describe: "Which of the optimizer's plans to print; by default, the server's choice",
    },
  } as const,
  async (flags) => {
    const { explainDbt } = await import('../../workflows/dbt/show.js');
    const reporter = dbtReporter(flags, process.stderr);
    for (const shown of await explainDbt(flags, reporter)) {
      for (const line of undeployedLines(shown)) reporter.info(line);
      if (!flags.quiet && shown.node !== undefined) console.log(`The plan of node '${shown.node}':`);
      console.log(shown.result.trimEnd());
    }
  },
);

export const dbtShowCommands = [show, explain];

function undeployedLines({ undeployed }: Shown<unknown>): string[] {
  return undeployed.length > 0 ? [`Computed from the project's files: ${undeployed.join(', ')}`] : [];
}

const [BOOLEAN, JSONB] = [16, 3802];
const NUMBERS = new Set([20, 21, 23, 700, 701, 1700, 16460, 16462, 16464]);

function recordsOf({ columns, rows }: TextResult): object[] {
  return rows.map((row) =>
    Object.fromEntries(
      columns.map(({ name, typeOid }, index) => [name, valueOf(row[index] ?? null, typeOid)]),
    ),
  );
}

/** A number that JSON's readers would round stays text. */
function valueOf(text: string | null, typeOid: number): unknown {
  if (text === null) return null;
  if (typeOid === BOOLEAN) return text === 't';
  if (typeOid === JSONB) return JSON.parse(text);
  const isExact =
    Number.isFinite(Number(text)) && String(Number(text)) === text.replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '');
  return NUMBERS.has(typeOid) && isExact ? Number(text) : text;
}

function tableOf({ columns, rows }: TextResult): string {
  // A cell may hold line breaks, or sequences that a terminal would act on.
  const printable = (text: string | null): string =>
    (text ?? '').replace(
      /\p{Cc}/gu,
      (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
    );
  const head = columns.map(({ name }) => printable(name));
  const body = rows.map((row) => row.map(printable));
  const widths = head.map((name, index) =>
    body.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), name.length),
  );
  const line = (cells: readonly string[]): string => {
    const padded = columns.map(({ typeOid }, index) =>
      (cells[index] ?? '')[NUMBERS.has(typeOid) ? 'padStart' : 'padEnd'](widths[index] ?? 0),
    );
    return `| ${padded.join(' | ')} |`;
  };
  return [head, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}
