import { join } from 'node:path';
import { localhostCertificate } from '../../provider/plugin/protocol/certificate';
import { tempFolder } from '../support/folders';
import { startSandbox } from '../support/sandbox';
import { failed, terraformProject } from '../support/terraform';
import { describeWith } from '../support/tools';

describeWith(['terraform'], 'the provider block', () => {
  test('logs in with a password over TLS, which is verified as sslmode says', async () => {
    const { certificate, privateKey } = localhostCertificate();
    const folder = tempFolder({ cert: certificate.toString(), key: privateKey });
    const sandbox = await startSandbox({
      args: ['--tls-cert', join(folder, 'cert'), '--tls-key', join(folder, 'key')],
    });
    await sandbox.asSystem("CREATE ROLE deployer LOGIN PASSWORD 'open sesame'");
    const project = await terraformProject({
      env: { MZ_PORT: String(sandbox.port), MZ_PASSWORD: 'open sesame', MZ_USERNAME: 'overridden' },
      hcl: `
        provider "materialize" {
          host     = "localhost"
          username = "deployer"
          options  = { cluster = "mz_catalog_server" }
        }
        data "materialize_current_cluster" "it" {}`,
    });
    const complaint = async (env) => failed(await project.run(['plan'], env)).text;

    await project.apply();
    expect(project.attributes()['data.materialize_current_cluster.it'].name).toBe('mz_catalog_server');
    expect(await complaint({ MZ_SSLMODE: 'verify-full' })).toContain('self-signed certificate');
    await project.expectEmptyPlan({ MZ_SSLMODE: 'verify-full', PGSSLROOTCERT: join(folder, 'cert') });

    const text = await complaint({ MZ_PASSWORD: 'wrong guess' });
    expect(text).toContain('invalid password');
    expect(text).not.toContain('wrong guess');
    await sandbox.stop();
  });
});
