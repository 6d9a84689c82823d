import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { redact } from '../../../sandbox/session/statement-log';
import { tempFolder } from '../../support/folders';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { describeWith, toolPath } from '../../support/tools';

const password = "hünter'2";

async function expectLogins(sandbox: Sandbox, config = {}) {
  await sandbox.query(`CREATE ROLE ada WITH LOGIN PASSWORD 'hünter''2'`);
  await sandbox.query(`CREATE ROLE barred WITH NOLOGIN PASSWORD 'hünter''2'`);
  const ada = await sandbox.connect({ user: 'ada', password, ...config });
  expect((await ada.query('SELECT current_user')).rows).toEqual([{ current_user: 'ada' }]);
  await expect(sandbox.connect({ user: 'ada', password: 'wrong', ...config })).rejects.toMatchObject({
    code: '28P01',
    message: 'invalid password',
  });
  await expect(sandbox.connect({ user: 'barred', password, ...config })).rejects.toMatchObject({
    code: '28000',
  });
  expect(sandbox.statements().join()).not.toContain('nter');
}

test('a role that has a password logs in by SCRAM', async () => {
  const sandbox = await startSandbox();
  await expectLogins(sandbox);
  await sandbox.stop();
});

describeWith(['postgres', 'psql'], 'with a certificate', () => {
  test('a password goes over TLS that the client verifies', async () => {
    const folder = tempFolder();
    const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
    const request =
      'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=sandbox -addext subjectAltName=IP:127.0.0.1';
    execFileSync(
      join(dirname(toolPath('postgres')), 'openssl'),
      [...request.split(' '), '-out', cert, '-keyout', key],
      { stdio: 'pipe' },
    );
    const sandbox = await startSandbox({
      args: ['--tls-cert', cert, '--tls-key', key, '--auth', 'password'],
    });

    await expectLogins(sandbox, { ssl: { ca: readFileSync(cert), host: '127.0.0.1' } });
    await expect(sandbox.connect({ ssl: true })).rejects.toThrow('self-signed certificate');
    const url = `${sandbox.url}?sslmode=verify-full&sslrootcert=${cert}`;
    expect(execFileSync(toolPath('psql'), ['-XAtc', 'SELECT 42', url], { stdio: 'pipe' }).toString()).toBe(
      '42\n',
    );
    await sandbox.stop();
  });
});

test.each([
  [`CREATE SECRET s AS 'x'`, `CREATE SECRET s AS '<REDACTED>'`],
  [
    `/* c */ alter secret s as decode($$x$$, 'base64'); SELECT 'y'`,
    `/* c */ alter secret s as '<REDACTED>'; SELECT 'y'`,
  ],
  [`CREATE OR REPLACE SECRET s AS "x"`, `CREATE OR REPLACE SECRET s AS '<REDACTED>'`],
  [`CREATE SECRET s 'x'`, `CREATE SECRET s '<REDACTED>'`],
  [`CREATE SECRET s AS 'x`, `CREATE SECRET '<REDACTED>'`],
  [`ALTER ROLE r PASSWORD E'x' LOGIN`, `ALTER ROLE r PASSWORD '<REDACTED>' LOGIN`],
  [
    `CREATE CONNECTION c TO POSTGRES (HOST 'h', PASSWORD = 'x')`,
    `CREATE CONNECTION c TO POSTGRES (HOST 'h', PASSWORD = '<REDACTED>')`,
  ],
  [
    `CREATE CONNECTION c TO POSTGRES (PASSWORD SECRET s)`,
    `CREATE CONNECTION c TO POSTGRES (PASSWORD SECRET s)`,
  ],
  [`SELECT 'secret' AS password`, `SELECT 'secret' AS password`],
])('the statement log has %s as %s', (sql, logged) => expect(redact(sql)).toBe(logged));
