import { startMaterialize } from '../support/materialize';
import { failed, succeeded, type TerraformProject } from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { nameOf, projectIn, source, table, view } from './shop';
import { fixtureUpstreams } from './upstreams';

describeWith(['terraform'], 'nothing is lost without consent', () => {
  const NOTES = view('notes', `SELECT id, note FROM ${nameOf('orders')}`);
  const EXTRAS = view('extras', `SELECT id, extra FROM ${nameOf('orders')}`);
  const SHOP = source() + table('orders') + table('items') + NOTES + EXTRAS;
  const provider = (...allow: string[]) => `
    provider "materialize" {
      declared_names = [for name in ["orders", "items", "notes", "extras"] : "shop.public.\${name}"]
      allow          = ${JSON.stringify(allow)}
    }`;

  let sandbox;
  let project: TerraformProject;

  /** Runs an apply that must fail before any DDL, and gives what it said. */
  async function refusal(args: string[] = []) {
    let text = '';
    expect(await ddlDuring(sandbox, async () => ({ text } = await project.refused(args)))).toEqual([]);
    return text;
  }

  beforeAll(async () => {
    sandbox = await startMaterialize({ upstreams: fixtureUpstreams() });
    project = await projectIn(sandbox, 'shop', provider() + SHOP);
    await project.apply();
  });
  beforeEach(() => project.write(provider() + SHOP));
  afterAll(() => sandbox?.stop());

  test('a new publication is refused by the plan, with the text to add', async () => {
    project.write(provider() + SHOP.replace('publication = "shop"', 'publication = "other"'));
    const { text } = failed(await project.run(['plan']));
    expect(text).toContain('"drops-source:shop.public.shop",');
    expect(text).toContain('"drops-data:shop.public.orders",');
    expect(text).toContain("HEADWATER_ALLOW='drops-");
  });

  test('so is deleting a table, whatever else is allowed', async () => {
    project.write(provider('drops-data:shop.public.orders') + SHOP.replace(table('items'), ''));
    expect(await refusal()).toContain('allow = [ "drops-data:shop.public.items", ]');
  });

  test('destroy is refused as a whole, so the views stay too', async () => {
    const text = await refusal(['-destroy']);
    expect(text).toContain('"drops-data:shop.public.orders",');
  });

  test('-replace does not get past the guard', async () => {
    const text = await refusal(['-replace=materialize_source_table_postgres.items']);
    expect(text).toContain('"drops-data:shop.public.items",');
  });

  test('replacing a source needs consent for its tables too', async () => {
    project.write(provider('drops-source:*') + SHOP);
    expect(await refusal(['-replace=materialize_source_postgres.shop'])).toContain(
      '"drops-data:shop.public.orders",',
    );
  });

  test('taint does not get past it either', async () => {
    succeeded(await project.run(['taint', 'materialize_source_table_postgres.items']));
    expect(await refusal()).toContain('"drops-data:shop.public.items",');
    succeeded(await project.run(['untaint', 'materialize_source_table_postgres.items']));
  });

  test('under create_before_destroy, the object that was adopted is not then dropped', async () => {
    project.write(
      provider('drops-data:*') +
        SHOP.replace(table('items'), table('items', 'lifecycle { create_before_destroy = true }')),
    );
    expect(
      await ddlDuring(sandbox, () => project.apply(['-replace=materialize_source_table_postgres.items'])),
    ).toEqual([]);
  });

  test('a column is excluded, and a view stops using it, in one apply that replaces that table alone', async () => {
    const before = await itemIds(sandbox, 'shop');
    const edited = source() + table('orders', 'exclude_columns = ["extra"]') + table('items') + NOTES;
    project.write(
      provider('drops-data:shop.public.orders') +
        edited +
        view('extras', `SELECT id FROM ${nameOf('orders')}`),
    );

    const { text } = await project.apply();
    expect(text).toContain('Plan: 0 to add, 2 to change, 0 to destroy');
    expect(text).toMatch(
      /Warning: SQL for shop.public.orders .*EXCLUDE COLUMNS .* hazard drops-data:shop.public.orders/,
    );

    const after = await itemIds(sandbox, 'shop');
    expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
    expect(
      Object.keys(after)
        .filter((name) => after[name] !== before[name])
        .sort(),
    ).toEqual(['extras', 'notes', 'orders']);
    expect(
      await sandbox.query(
        'SELECT * FROM shop.public.orders JOIN shop.public.notes USING (id, note) JOIN shop.public.extras USING (id) ORDER BY id',
      ),
    ).toEqual([
      { id: 1, note: 'one' },
      { id: 2, note: 'two' },
    ]);
    await project.expectEmptyPlan();
  });

  test('with consent, a new publication is an update that keeps every name', async () => {
    const before = await itemIds(sandbox, 'shop');
    project.write(provider() + SHOP.replace('publication = "shop"', 'publication = "other"'));
    const { text } = await project.apply([], {
      HEADWATER_ALLOW: 'drops-source:shop.public.shop,drops-data:shop.public.*',
    });
    expect(text).toContain('0 added, 3 changed, 0 destroyed');
    const after = await itemIds(sandbox, 'shop');
    expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
    expect(after.shop).not.toBe(before.shop);
    expect(await sandbox.query('SELECT extra FROM shop.public.extras ORDER BY id')).toEqual([
      { extra: 'x' },
      { extra: 'y' },
    ]);
    await project.expectEmptyPlan();
  });
});
