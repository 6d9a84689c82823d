import { createHash } from 'node:crypto';
import { count, printable, printableLines } from '../../../core/printable';
import type { LimitUse, MigrationReport, SourceReport } from '../report';
import { type Block, type Line, type Section, type Tone } from './document';
import { drawGraph } from './graph';
import { Lineage } from './layout';
import { type Markup, markup } from './markup';
import { differenceBlocks, outline, TITLE } from './outline';
import { SCRIPT } from './page-script';
import { STYLE } from './page-style';
import { sourceSection } from './source-section';

/** With more sources than this, they start folded. */
const MOST_OPEN = 4;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The report as one page that needs no other file, and whose policy lets it load none. */
export function renderHtml(report: MigrationReport): string {
  const { origin, verdict, findings, sources, rest } = outline(report);
  const sides = [new Lineage(report.lineage.before), new Lineage(report.lineage.after)] as const;
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;
  const sourceList = markup`<h2>Sources</h2>
<div class="tools" hidden><input type="search" aria-label="Filter the sources" placeholder="Find a source, or anything that it feeds"><output></output><button type="button">Open or close all</button></div>
${sources.map((source) => sourceDetails(source, sides, sources.length <= MOST_OPEN))}`;

  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${TITLE}: ${printable(report.server.address)}</title>
<style>${{ html: STYLE }}</style>
</head>
<body><main>
<header><h1>${TITLE}</h1><p>${inline(origin)}</p></header>
<div class="verdict ${verdict.tone}"><strong>${verdict.title}</strong>${verdict.text}</div>
<div class="tiles">${tiles(report, sources)}</div>
${findings.map((each) => section(each, 'card findings'))}
${sources.length > 0 ? sourceList : ''}
${rest.map((each) => section(each, 'card'))}
${differences(report)}
</main><script>${{ html: SCRIPT }}</script></body>
</html>
`.html;
}

function tiles(
  { limits, relations, sources: all }: MigrationReport,
  sources: readonly SourceReport[],
): Markup[] {
  const unexpected = relations.flatMap((each) => each.unexpected).length;
  const differences = relations.flatMap((each) => each.differences).length;
  const limitTile = ({ name, limit, before, after }: LimitUse): Markup => {
    const share = limit === undefined ? 0 : Math.min(100, Math.round((100 * after) / Math.max(1, limit)));
    const tone = limit !== undefined && after >= limit ? 'warning' : 'plain';
    return markup`<div class="tile ${tone}"><code>${name}</code><b>${before} → ${after} <small>of ${limit ?? 'an unknown limit'}</small></b><svg width="100%" height="6" aria-hidden="true"><rect width="${share}%" height="6"/></svg></div>`;
  };
  return [
    markup`<div class="tile">Sources to migrate<b>${sources.length} <small>of ${all.length}</small></b></div>`,
    ...limits.map(limitTile),
    markup`<div class="tile ${unexpected > 0 ? 'warning' : 'plain'}">Unexpected differences<b>${unexpected} <small>among ${count(differences, 'difference')}</small></b></div>`,
  ];
}

function sourceDetails(
  source: SourceReport,
  [before, after]: readonly [Lineage, Lineage],
  open: boolean,
): Markup {
  const { name, nameAfter, connector, state, names, ids, moved, newTables } = source;
  const pinned = names.slice(0, 2).map((each) => each.name);
  const layouts = [before.layOut(name, pinned), after.layOut(nameAfter, pinned)] as const;
  const context = {
    home: /^(?:(?:(?:"[^"]*")+|[^."]+)\.){2}/.exec(name)?.[0] ?? '',
    moving: new Set(ids.map(({ id }) => id)),
  };
  const fed = layouts[0].boxes.flatMap(({ nodes }) => nodes.map((node) => printable(node.name)));
  const readers = Math.max(0, fed.length - names.length);
  const moves = (what: string): number => moved.filter((each) => each.what.endsWith(what)).length;
  const badge = (tone: Tone, amount: number, text: string): Markup | string =>
    amount > 0 ? markup`<span class="badge ${tone}">${text}</span>` : '';
  const badges = [
    badge('bad', Number(state === 'mixed'), 'blocks the migration'),
    badge('warning', moves('grant'), count(moves('grant'), 'grant moves', 'grants move')),
    badge('plain', moves('comment'), count(moves('comment'), 'comment moves', 'comments move')),
    badge('plain', newTables, count(newTables, 'new table')),
    badge('plain', readers, count(readers, 'reader')),
  ];
  return markup`<details class="source" data-names="${fed.join('\n')}"${open || state === 'mixed' ? ' open' : ''}>
<summary><code>${printable(name)}</code><span class="connector">${connector}</span><span class="badges">${badges}</span></summary>
<div class="graphs">${drawGraph(layouts[0], 'Now', context)}${layouts[1].boxes.length > 0 ? drawGraph(layouts[1], 'Afterwards', context) : ''}</div>
<p class="legend">${ids.length > 0 ? 'A heavy border marks an id that changes hands. ' : ''}Point at an object to trace its lineage.</p>
${sourceSection(source).blocks.map(block)}
</details>
`;
}

function differences({ relations }: MigrationReport): Markup | string {
  const folds = relations
    .filter((each) => each.differences.length > 0)
    .map(
      (each) =>
        markup`<details class="relation"><summary><code>${each.relation}</code><span class="badges"><span class="badge">${count(each.differences.length, 'difference')}</span></span></summary>${differenceBlocks(each).map(block)}</details>\n`,
    );
  return folds.length > 0 ? markup`<section><h2>The differences</h2>${folds}</section>` : '';
}

function section({ title, blocks }: Section, classes: string): Markup {
  return markup`<section><h2>${inline(title)}</h2><div class="${classes}">${blocks.map(block)}</div></section>\n`;
}

function block(each: Block): Markup {
  if (each.type === 'paragraph') return markup`<p class="${each.tone ?? 'plain'}">${inline(each.line)}</p>\n`;
  if (each.type === 'listing') return markup`<pre>${printableLines(each.text).join('\n')}</pre>\n`;
  const head = each.head.map((title) => markup`<th>${title}</th>`);
  const rows = each.rows.map(
    (row) => markup`<tr>${row.map((span) => markup`<td>${inline([span])}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>\n`;
}

function inline(line: Line): Markup {
  return markup`${line.map((span) => (typeof span === 'string' ? span : markup`<code>${printable(span.code)}</code>`))}`;
}
