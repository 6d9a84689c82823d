import MarkdownIt from 'markdown-it';
import { apply, parseTargetUrl, type Plan, planLive, renderPlan, renderSql, withSession } from '../../core';
import { renderMarkdown } from '../../core/plan/render/markdown';
import { startMaterialize } from '../support/materialize';
import { sqlProject } from '../support/sql-project';

const SHOP = `
  CREATE ROLE bi; CREATE ROLE audit;
  CREATE TABLE orders (id int, customer text, region text, state text, total numeric, placed_at timestamp);
  CREATE MATERIALIZED VIEW facts AS
    -- One row for each customer and month.
    with orders as (select * from public.orders),
    paid as (select id, customer, region, total, placed_at from orders where state = 'paid' and total > 10),
    months as (
      select customer, region, date_trunc('month', placed_at) as period, sum(total) as amount, count(*)::int as sales
      from paid group by 1, 2, 3
    )
    select customer, region, period, amount, sales, cast(amount / sales as numeric(10, 2)) as average from months;
  CREATE INDEX facts_by_customer ON facts (customer);
  CREATE MATERIALIZED VIEW totals AS with facts as (select * from public.facts) select sum(amount) as total from facts;
  CREATE VIEW best AS SELECT customer FROM facts ORDER BY amount DESC LIMIT 3;
  GRANT SELECT ON facts TO bi; GRANT SELECT ON totals TO bi; COMMENT ON MATERIALIZED VIEW totals IS 'all sales';`;

const EDITED = SHOP.replace('as average', 'as typical');
let edit: Plan, granted: Plan;

beforeAll(async () => {
  const sandbox = await startMaterialize();
  await withSession(parseTargetUrl(sandbox.url), async (session) => {
    await apply(session, sqlProject(SHOP));
    edit = (await planLive(session, sqlProject(EDITED))).plan;
    granted = (await planLive(session, sqlProject(`${EDITED} GRANT SELECT ON totals TO audit`))).plan;
  }).finally(() => sandbox.stop());
});

const short = (text: string) => text.replaceAll('materialize.public.', '');
const changed = (text: string) => text.split('\n').filter((line) => /^ {4}[-+] /.test(line));

test('an edit of one token fits on a screen, and its diff has that line alone', () => {
  const text = renderPlan(edit);
  expect(text.split('\n').length).toBeLessThanOrEqual(24);
  expect(short(text)).toMatch(
    /^Edited: +facts\nRebuilt as readers: +best, totals, \w+\nGoes offline: +nothing\n/,
  );
  const [before, after, ...columns] = changed(text);
  expect(after).toBe(before.replace('-', '+').replace('average', 'typical'));
  expect(columns).toEqual(['    + typical numeric(39, 2)', '    - average numeric(39, 2)']);
  expect(text).not.toMatch(/__hw_|pg_catalog|GRANT/);
});

test('every statement is a flag away', () => {
  const lines = renderPlan(edit, { verbose: true }).replace(/\s+/g, ' ');
  for (const { kind, sql } of edit.steps) {
    for (const statement of sql) {
      expect(renderSql(edit)).toContain(statement);
      if (kind !== 'memo') expect(lines).toContain(statement.replace(/\s+/g, ' '));
    }
  }
});

test('a new grant on a rebuilt reader is not folded away with those that it has', () => {
  expect(renderPlan(granted).match(/GRANT .*/g)).toEqual([expect.stringMatching(/totals\S* TO audit;$/)]);
});

test('an outage is in the first lines, with its reason, and in the totals', () => {
  const name = 'materialize.public.totals';
  const hazards = [{ type: 'interrupts', object: name }];
  const gap = {
    action: 'retire',
    kind: 'view',
    name,
    sql: [`DROP VIEW ${name}`],
    hazards,
    reason: 'it names itself',
  };
  const text = short(renderPlan({ ...edit, steps: [...edit.steps, gap] }));
  expect(text).toMatch(/\nGoes offline: +totals\n[^]*totals goes offline \(it names itself\)/);
  expect(text).toContain('0 to destroy. 1 name goes offline.');
});

test("Markdown has the summary, the diff and the folded SQL, and users' text stays text", () => {
  const html = (plan: Plan) => new MarkdownIt({ html: true }).render(renderMarkdown(plan));
  expect(short(html(edit))).toMatch(
    /^<h2>Plan: [^]*Edited:<\/strong> <code>facts<[^]*language-diff[^]*\n\+ .* typical\n[^]*<details>[^]*language-sql/,
  );
  const spoiled = JSON.stringify(edit).replaceAll('facts', 'f```\\n```\\n<img src=x>');
  expect(html(JSON.parse(spoiled))).not.toContain('<img');
});
