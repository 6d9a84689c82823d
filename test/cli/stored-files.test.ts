// The samples were written by version 0.1, and must never be written again.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCapture } from '../../workflows/clone/capture';
import { cloneCapture } from '../../workflows/clone/clone';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { startSandbox } from '../support/sandbox';
import { ROOT } from '../support/tools';

const SAMPLES = join(ROOT, 'test/fixtures/version-0.1');

test("version 0.1's capture is cloned, and its saved plan is applied to the clone", async () => {
  const [dir, store] = [tempFolder(), join(tempFolder(), 'clone')];
  expect(await cloneCapture(loadCapture(join(SAMPLES, 'capture.json')), store)).toEqual([]);
  const sandbox = await startSandbox({ dir: store });
  expect(await sandbox.query('SELECT n FROM shop.total')).toEqual([{ n: 1 }]);

  cpSync(join(SAMPLES, 'project'), dir, { recursive: true });
  const plan = readFileSync(join(SAMPLES, 'plan.json'), 'utf8').replace(
    /127.0.0.1:\d+/,
    `127.0.0.1:${sandbox.port}`,
  );
  // As PowerShell would save it.
  writeFileSync(join(dir, 'plan.json'), `\ufeff${plan}`, 'utf16le');
  expect(await headwater(dir, ['apply', 'plan.json', '--url', sandbox.url])).toMatchObject({ code: 0 });
  expect(await sandbox.query('SELECT n FROM shop.total')).toEqual([{ n: 2 }]);
  await sandbox.stop();
});
