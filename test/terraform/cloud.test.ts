import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { providerSettings } from '../../provider/schema';
import { chooseTarget, fromProviderBlock } from '../../workflows/project/target';
import { type Sandbox, startSandbox } from '../support/sandbox';
import { failed, terraformProject } from '../support/terraform';
import { describeWith } from '../support/tools';

const [CLIENT, SECRET] = ['00112233-4455-6677-8899-aabbccddeeff', 'ffeeddcc-bbaa-9988-7766-554433221100'];
const PASSWORD = `mzp_${(CLIENT + SECRET).replaceAll('-', '')}`;

let sandbox: Sandbox;
let base: string;
let claims: object;
let requests: string[];

/** Stands for both of Cloud's services. Every test names it as both endpoints, so nothing leaves the machine. */
const cloud = createServer(async (request, response) => {
  const { method, url, headers } = request;
  requests.push(`${method} ${url}`);
  const answer = (status: number, body?: object) => response.writeHead(status).end(JSON.stringify(body));
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`;
  if (url === '/identity/resources/auth/v1/api-token') {
    const { clientId, secret } = await json(request);
    return clientId === CLIENT && secret === SECRET
      ? answer(200, { accessToken: token })
      : answer(401, { secret });
  }
  if (headers.authorization !== `Bearer ${token}`) return answer(401);
  if (url === '/api/cloud-regions') {
    const names = ['us-east-1', 'eu-west-1', 'us-west-2'];
    return answer(200, { data: names.map((name) => ({ id: `aws/${name}`, url: `${base}/${name}` })) });
  }
  if (url === '/us-east-1/api/region')
    return answer(200, { regionInfo: { sqlAddress: `127.0.0.1:${sandbox.port}`, resolvable: true } });
  return answer(url === '/eu-west-1/api/region' ? 204 : 503);
});

beforeAll(async () => {
  await once(cloud.listen(0, '127.0.0.1'), 'listening');
  base = `http://127.0.0.1:${cloud.address().port}`;
  sandbox = await startSandbox();
});
beforeEach(() => {
  [claims, requests] = [{ email: 'materialize' }, []];
});
afterAll(() => (cloud.close(), sandbox.stop()));

async function targetOf(block: object) {
  const settings = providerSettings(
    { password: PASSWORD, ...block, endpoint: base, cloud_endpoint: base },
    {},
  );
  return (await chooseTarget({}, fromProviderBlock(settings))).target;
}

test.each([
  [{ email: 'ann@example.com', sub: 'x' }, 'ann@example.com'],
  [{ metadata: { user: 'deployer' }, sub: 'x' }, 'deployer'],
  [{ sub: 'x' }, 'x'],
])('an app password whose token says %j finds the host, as %s', async (given, user) => {
  claims = given;
  expect(await targetOf({})).toMatchObject({
    host: '127.0.0.1',
    port: sandbox.port,
    user,
    password: PASSWORD,
  });
  expect(requests).toEqual([
    'POST /identity/resources/auth/v1/api-token',
    'GET /api/cloud-regions',
    'GET /us-east-1/api/region',
  ]);
});

test.each([
  [
    { default_region: 'aws/mars-1' },
    'no region aws/mars-1. Set default_region to one of: aws/us-east-1, aws/eu',
  ],
  [{ default_region: 'aws/eu-west-1' }, 'aws/eu-west-1 is not enabled'],
  [{ default_region: 'aws/us-west-2' }, 'answered with status 503'],
  [{ password: PASSWORD.replace(/0$/, '1') }, 'refused the app password'],
  [{ password: PASSWORD.slice(0, -1) }, 'has 63 hexadecimal digits'],
])('%j is explained, without the password', async (block, message) => {
  const error = await targetOf(block).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('ffeeddcc');
});

test('with a host, or with any other password, Cloud is not asked', async () => {
  expect(await targetOf({ host: 'mz.example' })).toMatchObject({ host: 'mz.example' });
  await expect(targetOf({ password: PASSWORD.slice(4) })).rejects.toThrow('No server is named');
  expect(requests).toEqual([]);
});

describeWith(['terraform'], 'HCL that was written for Cloud', () => {
  test('applies with no host, and a cloud-account resource points to the page on running both', async () => {
    const project = await terraformProject({
      env: { MZ_PASSWORD: PASSWORD, MZ_ENDPOINT: base, MZ_CLOUD_ENDPOINT: base, MZ_SSLMODE: 'disable' },
      hcl: 'resource "materialize_schema" "it" { name = "raw" }',
    });
    await project.apply();
    expect(project.attributes()['materialize_schema.it'].id).toMatch(/^aws\/us-east-1:u\d+$/);

    project.write(`
      resource "materialize_app_password" "p" { name = "reports" }
      data "materialize_user" "u" { email = "ann@example.com" }
      output "password" { value = materialize_app_password.p.password }`);
    const { text } = failed(await project.run(['validate']));
    expect(text.match(/Error: \w+/g).sort()).toEqual([
      'Error: materialize_app_password',
      'Error: materialize_user',
    ]);
    expect(text).toContain('"Beside the official provider" in docs/terraform.md');
  });
});
