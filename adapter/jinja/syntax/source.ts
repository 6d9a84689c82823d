import { TemplateError } from '../errors';
import type { Place } from '../errors';

/** Where a template starts. One that is a value in a YAML file starts further in. */
export type Origin = Pick<Place, 'file'> & Partial<Place>;

/** A template's text, which turns offsets into places. */
export class Source {
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(
    text: string,
    private readonly origin: Origin,
  ) {
    // As in Jinja, every line break is a newline, and the last one is not part of the template.
    const unified = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    this.text = unified.endsWith('\n') ? unified.slice(0, -1) : unified;
  }

  placeAt(offset: number): Place {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    const row = this.lineStarts.findLastIndex((start) => start <= offset);
    const { file, line = 1, column = 1 } = this.origin;
    return {
      file,
      line: line + row,
      column: offset - (this.lineStarts[row] ?? 0) + (row === 0 ? column : 1),
    };
  }

  error(reason: string, offset: number): TemplateError {
    return new TemplateError(reason, this.placeAt(offset));
  }
}
