import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines, structuredPatch } from 'diff';
import { readText } from '../../adapter/files/text';
import type { Files } from '../../core/emit';
import { HeadwaterError, messageOf } from '../../core/errors';

/** The files that a rewrite reads and changes. They keep their line breaks and their byte order mark. */
export class ProjectFiles {
  readonly #originals = new Map<string, { bytes: Buffer; text: string }>();

  constructor(private readonly dir: string) {}

  readonly read = (path: string): string => {
    const whole = join(this.dir, path);
    const known = this.#originals.get(path) ?? { text: readText(whole, path), bytes: readFileSync(whole) };
    this.#originals.set(path, known);
    return known.text;
  };

  /** In the unified format, as git prints it. */
  diff(files: Files): string {
    const lines = Object.keys(files)
      .sort()
      .flatMap((path) => {
        const before = this.#originals.get(path)?.text;
        const { hunks } = structuredPatch(path, path, before ?? '', files[path] ?? '', '', '', {
          context: 3,
        });
        const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
        return [
          `--- ${before === undefined ? '/dev/null' : `a/${path}`}`,
          `+++ b/${path}`,
          ...hunks.flatMap((hunk) => [
            `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
            ...hunk.lines,
          ]),
        ];
      });
    return lines.map((line) => `${line}\n`).join('');
  }

  /** Writes all of them or none. Gives a function that puts back what was there. */
  write(files: Files): () => void {
    const paths = Object.keys(files);
    for (const path of paths) {
      const [whole, original] = [join(this.dir, path), this.#originals.get(path)];
      if (original ? !original.bytes.equals(readFileSync(whole)) : existsSync(whole))
        throw new HeadwaterError(
          `${path} ${original ? 'has just changed' : 'is in the way'}, so nothing was written.`,
        );
    }
    const written: string[] = [];
    const restore = (): void => {
      for (const path of written) {
        const original = this.#originals.get(path);
        if (original) writeFileSync(join(this.dir, path), original.bytes);
        else rmSync(join(this.dir, path));
      }
    };
    const usesCrlf = paths.some((path) => this.#originals.get(path)?.bytes.includes('\r\n'));
    try {
      for (const [path, text] of Object.entries(files)) {
        const original = this.#originals.get(path);
        writeFileSync(
          join(this.dir, path),
          original ? respelled(original, text) : usesCrlf ? crlf(text) : text,
        );
        written.push(path);
      }
    } catch (error) {
      restore();
      throw new HeadwaterError(`Nothing was written: ${messageOf(error)}`);
    }
    return restore;
  }
}

const crlf = (text: string): string => text.replaceAll('\n', '\r\n');

/** Lines that stay are as they were, and new ones end as the first did. UTF-16, which dbt cannot read, becomes UTF-8. */
function respelled({ bytes, text }: { bytes: Buffer; text: string }, edited: string): string {
  if (!isUtf8(bytes) || bytes.includes(0)) return edited;
  const [, mark = '', raw = ''] = /^(\ufeff*)([^]*)$/.exec(bytes.toString()) ?? [];
  const lines = raw.split(/(?<=\n|\r(?!\n))/);
  const ending = /\r\n?|\n/.exec(raw)?.[0] ?? '\n';
  const parts = diffLines(text, edited).map(({ added, removed, count, value }) => {
    if (added) return value.replaceAll('\n', ending);
    const same = lines.splice(0, count).join('');
    return removed ? '' : same;
  });
  return mark + parts.join('');
}
