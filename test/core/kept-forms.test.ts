import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeKeptForms, KeptForms, openKeptForms } from '../../core/kept-forms';
import { tempFolder } from '../support/folders';

const forms = new KeptForms<unknown>('test');
const ANSWER = { sql: "SELECT 'café\n'", reads: [null] };

function inRun<T>(file: string, build: string, work: () => T) {
  openKeptForms(file, build);
  const result = work();
  closeKeptForms();
  return result;
}

function saved() {
  const file = join(tempFolder(), 'forms');
  inRun(file, 'one', () => forms.set('the key', ANSWER));
  inRun(file, 'one', () => forms.set('another', 2));
  return file;
}

test('answers outlive a run that does not ask for them, and keys are not written down', () => {
  const file = saved();
  expect(inRun(file, 'one', () => [forms.get('the key'), forms.get('another')])).toEqual([ANSWER, 2]);
  expect(readFileSync(file, 'utf8')).not.toContain('the key');
});

test.each([
  ['from another build', 'two', (text: string) => text],
  ['edited', 'one', (text: string) => text.replace('SELECT', 'select')],
  ['cut short', 'one', (text: string) => text.slice(0, -70)],
  ['empty', 'one', () => ''],
])('a file that is %s has no answers', (_, build, damage) => {
  const file = saved();
  writeFileSync(file, damage(readFileSync(file, 'utf8')));
  expect(inRun(file, build, () => forms.get('the key'))).toBeUndefined();
});
