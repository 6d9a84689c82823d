// Writes docs/reference from the descriptions in provider/schema. Run it with `npm run docs`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { referencePages } from '../provider/schema/reference';

const folder = join(dirname(require.resolve('headwater/package.json')), 'docs', 'reference');

rmSync(folder, { recursive: true, force: true });
for (const [path, text] of referencePages()) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
