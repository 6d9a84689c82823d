// Both captures are of Materialize v26.39.0-dev, one on each side of its own migration.
import { join } from 'node:path';
import { renderText } from '../../workflows/preview/render';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { ROOT } from '../support/tools';
import { preview, short } from './environments';

const [before, after] = ['before', 'after'].map((side) =>
  join(ROOT, `test/fixtures/estate/estate-${side}.json`),
);
const RESTORES = ["COMMENT ON SOURCE shop IS 'the shop'", 'GRANT SELECT ON TABLE shop TO bi'];

test("the preview is silent on the system's roles, and on a retention that the table keeps", async () => {
  const { report } = short(await preview(['--capture', before]));
  expect(report.findings.map(({ code, object }) => [code, object])).toEqual([['grants-move', 'shop']]);
  expect(report.sources.flatMap(({ moved }) => moved.map(({ restore }) => restore))).toEqual(RESTORES);
  expect(JSON.stringify(report)).not.toContain('mz_support');
  expect(renderText(report)).toMatch(/store \(mysql\)[^]*8\.0\.1 or later with binlog_row_metadata = FULL/);
});

test("the server's own migration is as expected, and only what followed an id needs repair", async () => {
  const args = ['migrate', 'verify', '--before', before, '--capture', after, '--json'];
  const { verdict, moved, unexpected } = short(JSON.parse((await headwater(tempFolder(), args)).stdout));
  expect({ verdict, unexpected }).toEqual({ verdict: 'needs-repair', unexpected: [] });
  expect(moved.map(({ restore }) => restore)).toEqual(RESTORES);
});
