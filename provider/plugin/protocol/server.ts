import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type handleUnaryCall, Server, ServerCredentials } from '@grpc/grpc-js';
import { HeadwaterError } from '../../../core/errors';
import { diagnosticsOf } from '../diagnostics';
import { localhostCertificate } from './certificate';
import type { Handlers } from './messages';
import { controllerService, providerService } from './service';

/** Terraform sets this in every plugin's environment. It is a marker, and no secret. */
const MAGIC_COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';

/** The path of a Unix socket holds about a hundred bytes. */
const LONGEST_TEMP_DIR = 60;

const ORPHAN_CHECK_MS = 500;

/** Serves the handlers, which are loaded when first needed, to the Terraform that started this process, until it says to shut down or is gone. */
export async function servePlugin(
  load: () => Promise<Handlers>,
  encodedSchema: () => Uint8Array,
): Promise<void> {
  if (process.env.TF_PLUGIN_MAGIC_COOKIE !== MAGIC_COOKIE) {
    throw new HeadwaterError(
      'Terraform runs this command itself. Run `headwater provider install`, then `terraform init`.',
    );
  }
  // Ctrl-C reaches the whole process group. Terraform answers it with StopProvider and waits for what is in flight.
  process.on('SIGINT', () => undefined);
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

  const server = new Server({
    'grpc.max_receive_message_length': -1,
    'grpc.max_send_message_length': -1,
    'grpc.enable_channelz': 0,
  });
  let loading: Promise<Handlers> | undefined;
  const methods = (Object.keys(providerService) as (keyof Handlers)[]).map(
    (name) => [name, unary(async (request) => (await (loading ??= load()))[name](request))] as const,
  );
  server.addService(providerService, {
    ...Object.fromEntries(methods),
    GetProviderSchema: unary(encodedSchema),
  });
  const finished = new Promise<void>((finish) => {
    server.addService(controllerService, { Shutdown: unary(() => (setImmediate(finish), {})) });
    whenOrphaned(finish);
  });

  const base = Buffer.byteLength(tmpdir()) > LONGEST_TEMP_DIR ? '/tmp' : tmpdir();
  const folder = mkdtempSync(join(base, 'headwater-plugin-'));
  try {
    const socket = join(folder, 'socket');
    const { credentials, certificate } = mutualTls(process.env.PLUGIN_CLIENT_CERT);
    await promisify(server.bindAsync.bind(server))(`unix:${socket}`, credentials);
    process.stdout.write(`1|6|unix|${socket}|grpc|${certificate}\n`);
    await finished;
  } finally {
    server.forceShutdown();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Terraform's certificate is the only one trusted. It sends none under `TF_DISABLE_PLUGIN_TLS`. */
function mutualTls(client: string | undefined): { credentials: ServerCredentials; certificate: string } {
  if (!client) return { credentials: ServerCredentials.createInsecure(), certificate: '' };
  const { certificate, privateKey } = localhostCertificate();
  const pair = { cert_chain: Buffer.from(certificate.toString()), private_key: Buffer.from(privateKey) };
  return {
    credentials: ServerCredentials.createSsl(Buffer.from(client), [pair], true),
    certificate: certificate.raw.toString('base64').replace(/=+$/, ''),
  };
}

/** A failure becomes a diagnostic, which Terraform shows at the resource; a gRPC error would read as a crash. */
function unary(handler: (request: never) => object | Promise<object>): handleUnaryCall<object, object> {
  return (call, respond) => {
    Promise.resolve(call.request as never)
      .then(handler)
      .then(
        (response) => respond(null, response),
        (error: unknown) => respond(null, { diagnostics: diagnosticsOf(error) }),
      );
  };
}

/** A Terraform that was killed sends no Shutdown, and a plugin that outlived it would go on holding the lease. */
function whenOrphaned(callback: () => void): void {
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) callback();
  }, ORPHAN_CHECK_MS).unref();
}
