import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { referencePages } from '../../../provider/schema/reference';
import { ROOT } from '../../support/tools';

test('docs/reference is current (if not, `npm run docs`)', () => {
  const folder = join(ROOT, 'docs/reference');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.md'),
  );
  const written = files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]);
  expect(Object.fromEntries(written)).toEqual(Object.fromEntries(referencePages()));
});
