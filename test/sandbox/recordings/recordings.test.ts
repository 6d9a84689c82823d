import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRecording, printRecording } from '../../../scripts/conformance/recordings/recording';
import { run } from '../../../scripts/conformance/recordings/server';
import { startSandbox, type Sandbox } from '../../support/sandbox';

const HOSTS = ['db.test', 'mysql.test', 'kafka.test', 'registry.test'];
const FILES = readdirSync(__dirname).filter((name) => name.endsWith('.sql'));

let sandbox: Sandbox;
const server = () => ({ url: sandbox.url, systemUrl: sandbox.systemUrl, patienceMs: 60_000 });

beforeAll(async () => {
  sandbox = await startSandbox({
    upstreams: Object.fromEntries(HOSTS.map((host) => [host, join(__dirname, 'upstream')])),
    args: ['--server-version', 'v26.39.0'],
    checkSyntax: false,
  });
  // As on the server that was recorded.
  await sandbox.asSystem('ALTER ROLE materialize NOSUPERUSER');
  await sandbox.asSystem('ALTER SYSTEM SET enable_password_auth = false');
});
afterAll(() => sandbox.stop());

test.each(FILES)('the sandbox gives the answers in %s', async (file) => {
  const content = readFileSync(join(__dirname, file), 'utf8');
  const { version, exchanges } = parseRecording(file, content);
  expect(printRecording({ version: version ?? 'none', exchanges })).toBe(content);

  const answered = await run(server(), exchanges);
  const surprises = exchanges.flatMap(({ line, sql, answer, differs }, index) => {
    const given = answered[index].answer;
    const isSame = given.join('\n') === answer.join('\n');
    if (differs) return isSame ? [`${line}: ${sql}\n  no longer differs: remove the comment above it`] : [];
    const only = (sign, these, those) =>
      these.filter((row) => !those.includes(row)).map((row) => `  ${sign} ${row}`);
    return isSame
      ? []
      : [
          [`${line}: ${sql}`, ...only('server: ', answer, given), ...only('sandbox:', given, answer)].join(
            '\n',
          ),
        ];
  });
  if (surprises.length > 0) throw new Error(surprises.join('\n'));
});

test('a server that is not empty is left as it is', async () => {
  await sandbox.query('CREATE TABLE precious (a int)');
  const { exchanges } = parseRecording('drop.sql', 'DROP TABLE precious');
  await expect(run(server(), exchanges)).rejects.toThrow('is not empty');
  await sandbox.query('DROP TABLE precious');
});
