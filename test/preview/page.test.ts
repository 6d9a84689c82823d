import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { quoteIdentifier, quoteString } from '../../core/sql';
import { renderMarkdown, renderText } from '../../workflows/preview/render';
import type { MigrationReport } from '../../workflows/preview/report';
import { tempFolder } from '../support/folders';
import { describeWith, toolPath } from '../support/tools';
import { CONNECTIONS, preview, startWith, WIDE_TABLES } from './environments';

const HOSTILE = {
  name: '</summary><img src=x onerror="window.ran=1"> `|` \u001b[2J\u202e',
  comment: '</code></pre></td><script>window.ran=1</script> &lt; ``` [link](x)\n# @everyone',
};
const SHOWN_NAME = `materialize.public.${quoteIdentifier(HOSTILE.name)}`
  .replace('\u001b', '\\u001b')
  .replace('\u202e', '\\u202e');
const range = (length: number) => Array.from({ length }, (_, index) => index);

/** 49 sources with 12 subsources and 7 views each, and one with a subsource that 68 views read: 1,000 in all. */
function largeEnvironment() {
  const regions = range(49).map(
    (n) => `
      CREATE SCHEMA r${n};
      CREATE SOURCE r${n}.src FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR ALL TABLES;
      ${range(6)
        .map(
          (v) =>
            `CREATE VIEW r${n}.v${v} AS SELECT id FROM r${n}.t${2 * v} JOIN r${n}.t${2 * v + 1} USING (id);`,
        )
        .join('')}
      CREATE VIEW r${n}.summary AS SELECT id FROM r${n}.v0 UNION SELECT id FROM r${n}.v1;`,
  );
  const source = quoteIdentifier(HOSTILE.name);
  return `${CONNECTIONS} ${regions.join('')}
    CREATE SOURCE ${source} FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (t0 AS hub) EXPOSE PROGRESS AS lag;
    COMMENT ON SOURCE ${source} IS ${quoteString(HOSTILE.comment)};
    CREATE ROLE "<b>bi</b>"; GRANT SELECT ON lag TO "<b>bi</b>";
    ${range(56)
      .map((n) => `CREATE VIEW wide${n} AS SELECT id FROM hub;`)
      .join('')}
    ${range(12)
      .map((n) => `CREATE VIEW deep${n} AS SELECT id FROM ${n === 0 ? 'hub' : `deep${n - 1}`};`)
      .join('')}`;
}

const file = join(tempFolder(), 'preview.html');
let report: MigrationReport, sent: string[];
beforeAll(async () => {
  const sandbox = await startWith(
    largeEnvironment(),
    { max_sources: 1000, max_tables: 1000 },
    { sandbox: [] },
  );
  const from = sandbox.statements().length;
  ({ report } = await preview(['--url', sandbox.url, '--html', file]));
  sent = sandbox.statements().slice(from);
  await sandbox.stop();
}, 300_000);

describe('50 sources with 1,000 exports and views', () => {
  test('each name has its fate', () => {
    expect(report.sources).toHaveLength(50);
    expect(report.lineage.before.filter(({ kind }) => kind === 'subsource' || kind === 'view')).toHaveLength(
      1000,
    );
    for (const n of range(49)) {
      const [source, progress, ...exports] = report.sources.find(
        ({ name }) => name === `materialize.r${n}.src`,
      ).names;
      expect(source.after).toEqual({ kind: 'source', id: progress.before.id });
      expect(progress).toMatchObject({
        name: `materialize.r${n}.src_progress`,
        after: { kind: 'view', id: source.before.id },
      });
      expect(exports.map(({ name }) => name).sort()).toEqual(
        WIDE_TABLES.map((t) => `materialize.r${n}.${t}`).sort(),
      );
      for (const { before, after } of exports) expect(after).toEqual({ kind: 'table', id: before.id });
    }
    expect(report.limits.map(({ before, after }) => [before, after])).toEqual([
      [589, 0],
      [0, 589],
    ]);
    expect(report.findings.map(({ code }) => code)).toEqual(['grants-move']);
  });

  test('the target gets a few reads, and nothing else', () => {
    expect(new Set(sent.map((sql) => /^\w+/.exec(sql)[0]))).toEqual(new Set(['SELECT', 'SHOW']));
    expect(sent.length).toBeLessThan(40);
  });

  test('the Markdown fits a comment, and says what it left out', () => {
    const markdown = renderMarkdown(report);
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toMatch(/<\/details>\n\n_\d+ more parts did not fit/);
  });

  test('hostile text stays text in a terminal and in Markdown', () => {
    expect(renderText(report)).toContain(SHOWN_NAME);
    expect(renderText(report)).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    const outsideCode = renderMarkdown(report).replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs, '');
    expect(renderMarkdown(report)).toContain('@everyone');
    expect(outsideCode).not.toMatch(/<img|<script|<b>|@everyone|\[link]/);
  });
});

describeWith(['chromium'], 'its page, in a browser with no network', () => {
  let browser: Browser;
  beforeAll(async () => {
    const quiet = ['quic', 'background-networking', 'component-update', 'sync', 'gpu'].map(
      (name) => `--disable-${name}`,
    );
    browser = await chromium.launch({
      executablePath: toolPath('chromium'),
      args: [...quiet, '--no-first-run'],
    });
  });
  afterAll(() => browser.close());

  async function open(options = {}) {
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.goto(pathToFileURL(file).href);
    return { page, events };
  }

  test('it loads nothing else, and shows hostile names and comments as text', async () => {
    const { page, events } = await open();
    const first = page.locator('details.source').first();
    await first.locator('summary').click();
    expect(await first.locator('summary code').textContent()).toBe(SHOWN_NAME);
    expect(await first.locator('td code').allTextContents()).toEqual(
      expect.arrayContaining([HOSTILE.comment.replace('\n', '\\u000a'), 'SELECT to "<b>bi</b>"']),
    );
    expect(await page.locator('main img, main script, main a, code b, pre b').count()).toBe(0);
    expect(await page.evaluate('window.ran')).toBeUndefined();
    expect(events).toEqual([pathToFileURL(file).href]);
  });

  test('a search for a view finds its source, whose graphs trace that view', async () => {
    const { page } = await open();
    await page.getByRole('searchbox').fill('r17.summary');
    const shown = page.locator('details.source:visible');
    expect(await shown.locator('summary code').allTextContents()).toEqual(['materialize.r17.src']);
    const [now, afterwards] = await shown.locator('figure').all();
    const tablesIn = (figure) => figure.locator('.node.table').count();
    expect([await tablesIn(now), await tablesIn(afterwards)]).toEqual([0, 12]);
    await afterwards.locator('.node', { hasText: 'summary' }).hover();
    const traced = await afterwards.locator('.node.traced text:not(.detail)').allTextContents();
    expect(traced.sort()).toEqual(['src', 'summary', 't0', 't1', 't2', 't3', 'v0', 'v1']);
  });

  test('with all open, no box overlaps another or is too small for its text, and none is lost', async () => {
    const { page } = await open();
    await page.getByRole('button').click();
    const graphs = await page.$$eval('figure svg', (svgs) =>
      svgs.map((svg) => {
        const nodes = [...svg.querySelectorAll('.node')];
        const boxes = nodes.map((node) => node.querySelector('rect').getBoundingClientRect());
        const touch = (a, b) =>
          a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const labels = nodes.map((node) => node.querySelector('text'));
        return {
          objects: labels.reduce(
            (sum, label) => sum + Number(/^and (\d+) more$/.exec(label.textContent)?.[1] ?? 1),
            0,
          ),
          height: svg.getBoundingClientRect().height,
          overlaps: boxes.some((a) => boxes.some((b) => touch(a, b))),
          spills: labels.some((label, index) => label.getBoundingClientRect().right > boxes[index].right),
        };
      }),
    );
    expect(graphs).toHaveLength(100);
    expect(graphs.filter(({ overlaps, spills, height }) => overlaps || spills || height > 800)).toEqual([]);
    expect(graphs.reduce((sum, { objects }) => sum + objects, 0)).toBe(2 * 1100);
    for (const width of [1280, 400]) {
      await page.setViewportSize({ width, height: 900 });
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
    }
  });

  test('a relation unfolds into its differences, and says how many more there are', async () => {
    const { page } = await open();
    const fold = page.locator('details.relation', { hasText: 'mz_catalog.mz_tables' });
    await fold.locator('summary').click();
    expect(await fold.locator('tbody tr:visible').count()).toBe(100);
    expect(await fold.innerText()).toContain('And 489 others');
  });

  test('it reads without scripts too', async () => {
    const { page } = await open({ javaScriptEnabled: false });
    await page.locator('.source summary').last().click();
    expect(await page.locator('figure:visible').count()).toBe(2);
    expect(await page.getByRole('searchbox').count()).toBe(0);
  });
});
