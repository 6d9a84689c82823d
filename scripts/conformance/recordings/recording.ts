// A recording is a script of ours, with a server's answer under each statement. docs/conformance.md has the format.
import { HeadwaterError } from '../../../core/errors';

export const MODES = ['describe', 'detail', 'root', 'until'] as const;
export type Mode = (typeof MODES)[number];

export interface Exchange {
  /** Counted from 1. */
  readonly line: number;
  /** The comments and blank lines above it, and then its own line. */
  readonly text: readonly string[];
  readonly user?: string;
  readonly mode?: Mode;
  readonly sql: string;
  /** Why the sandbox is known to answer otherwise. */
  readonly differs?: string;
  readonly answer: readonly string[];
}

export interface Recording {
  /** The version that gave the answers. A script that has not been recorded yet has none. */
  readonly version?: string;
  readonly exchanges: readonly Exchange[];
}

const HEADER = /^-- Recorded on Materialize (\S+)\.$/;
const DIFFERS = /^-- The sandbox differs: (.+)/;
const STATEMENT = /^(?:@(\w+) )?(?:\\(\w+) )?(.*)$/s;
const INDENT = '  ';

export function parseRecording(file: string, content: string): Recording {
  const lines = content.trimEnd().split(/\r?\n/);
  const version = HEADER.exec(lines[0] ?? '')?.[1];
  const exchanges: Exchange[] = [];
  let above: string[] = [];
  let answer: string[] | undefined;
  for (const [index, line] of [...lines.entries()].slice(version ? 1 : 0)) {
    const refuse = (problem: string): never => {
      throw new HeadwaterError(`${file}:${index + 1}: ${problem}`);
    };
    if (line.startsWith(INDENT)) {
      (answer ?? refuse('an indented line is an answer, and belongs under a statement.')).push(
        line.slice(INDENT.length),
      );
    } else if (line === '' || line.startsWith('--')) {
      above.push(line);
    } else {
      const [, user, word, sql = ''] = STATEMENT.exec(line) ?? [];
      const mode = MODES.find((known) => known === word);
      if (word && !mode) refuse(`\\${word} is none of ${MODES.map((known) => `\\${known}`).join(', ')}.`);
      const differs = DIFFERS.exec(above.at(-1) ?? '')?.[1];
      answer = [];
      exchanges.push({ line: index + 1, text: [...above, line], user, mode, sql, differs, answer });
      above = [];
    }
  }
  return { version, exchanges };
}

export function printRecording({ version, exchanges }: Required<Recording>): string {
  const lines = exchanges.flatMap(({ text, answer }) => [...text, ...answer.map((line) => INDENT + line)]);
  return `${[`-- Recorded on Materialize ${version}.`, ...lines].join('\n')}\n`;
}
