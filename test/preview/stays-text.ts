import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { parse } from 'parse5';
import { renderHtml, renderMarkdown, renderText } from '../../workflows/preview/render';
import type { MigrationReport } from '../../workflows/preview/report';
import { FULL, SEED } from '../support/tools';

const PIECES = [
  ...['<script>', '</code>', '</pre>', '</title>', '</details>', '<!--', '<img src=x>', '&lt;', '"', "'"],
  ...['`', '``', '```', '~~~', '|', '\\', '[a](b)', '**', '# ', '@all', 'www.example.com', ' ', 'é', '😀'],
  ...['\n', '\n\n', '\r', '\t', '\0', '\u001b[2J', '\u009b', '\u2028', '\u202e'],
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 8 });
const markdown = new MarkdownIt({ html: true, linkify: true });

/** A page as a parser sees it: what is quoted from the catalog, and everything else. */
function read(html: string) {
  const [own, quoted]: string[][] = [[], []];
  const visit = (node, path: string) => {
    if (node.nodeName === '#text') (/\/(code|pre|svg|title)\b/.test(path) ? quoted : own).push(node.value);
    else own.push(`${path}/${node.nodeName} ${(node.attrs ?? []).map(({ name }) => name)}`);
    for (const child of node.childNodes ?? []) visit(child, `${path}/${node.nodeName}`);
  };
  visit(parse(html), '');
  // Names decide the order of some elements.
  return { own: own.sort(), quoted: quoted.join('\n') };
}

const pagesOf = (report: MigrationReport) =>
  [renderHtml(report), markdown.render(renderMarkdown(report))].map(read);
const unescaped = (text: string) =>
  text.replace(/\\u([\da-f]{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** Whatever follows the catalog's `words` in a report is shown whole, and changes nothing around it. */
export function expectStaysText(report: MigrationReport, words: RegExp) {
  const plain = pagesOf(report);
  const property = fc.property(hostile, (text) => {
    const spoiled = JSON.parse(JSON.stringify(report), (_, value) =>
      typeof value === 'string' ? value.replace(words, (word) => word + text) : value,
    );
    for (const [index, { own, quoted }] of pagesOf(spoiled).entries()) {
      expect(own).toEqual(plain[index].own);
      expect(unescaped(quoted)).toContain(text.trimEnd());
    }
    expect(renderText(spoiled)).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}\p{Zl}]/u);
  });
  fc.assert(property, FULL ? { numRuns: 1000 } : { numRuns: 30, seed: SEED });
}
