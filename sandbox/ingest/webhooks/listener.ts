import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';
import type { ItemName, WebhookRequest } from '../../../core/sql';
import type { Catalog } from '../../catalog/catalog';
import { definitionOf } from '../../catalog/definition';
import type { ItemEntry } from '../../catalog/entries';
import { qualifiedName } from '../../catalog/names';
import type { Engine } from '../../engine/engine';
import { reasonOf, UpstreamError } from '../../upstream';
import { HttpError, passesCheck, rowsOf } from './request';

const HOST = '127.0.0.1';
const MAX_BODY_BYTES = 5 * 1024 * 1024;

export interface WebhookListener {
  readonly url: string;
  close(): Promise<void>;
}

/** Serves `POST /api/webhook/DATABASE/SCHEMA/NAME`, and answers 200 only once the rows are stored. */
export async function listenForWebhooks(
  catalog: Catalog,
  engine: Engine,
  port: number,
): Promise<WebhookListener> {
  const server = createServer((request, response) => {
    accept(request, catalog, engine).then(
      () => response.end(),
      (error: unknown) => {
        const status = error instanceof HttpError ? error.status : 500;
        response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(reasonOf(error));
      },
    );
  });
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    throw new UpstreamError(`cannot listen for webhooks: ${reasonOf(error)}. Choose another --http-port.`);
  });
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  engine.publish('mz_webhook_sources', () =>
    catalog
      .all('item')
      .filter((item) => item.type === 'source' && webhookOf(item))
      .map((item) => {
        const path = qualifiedName(catalog, item).map(encodeURIComponent).join('/');
        return { id: item.id, name: item.name, url: `${url}/api/webhook/${path}` };
      }),
  );
  return {
    url,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function webhookOf(item: ItemEntry): WebhookRequest | undefined {
  const definition = definitionOf(item);
  return definition?.type === 'create-webhook' ? definition.request : undefined;
}

async function accept(request: IncomingMessage, catalog: Catalog, engine: Engine): Promise<void> {
  const body = await bodyOf(request);
  const [database = '', schemaName = '', name = ''] = namedBy(request.url ?? '');
  if (request.method !== 'POST') throw new HttpError(405, 'webhooks take POST requests');
  const schema = catalog.named('schema', schemaName, catalog.named('database', database)?.id);
  const item = schema && catalog.named('item', name, schema.id);
  const webhook = item && webhookOf(item);
  if (!webhook) throw new HttpError(404, `no object was found at the path ${database}.${schemaName}.${name}`);

  const headers = Object.entries(request.headersDistinct).map(
    ([key, values]) => [key, values?.at(-1) ?? ''] as const,
  );
  const delivery = { body, headers: new Map(headers) };
  const secret = ({ id = '' }: ItemName): Buffer =>
    Buffer.from(catalog.get('secret-value', id).base64, 'base64');
  if (webhook.check && !(await passesCheck(webhook.check, delivery, secret, engine))) {
    throw new HttpError(400, 'failed to validate the request');
  }
  await engine.write([{ id: item.id, type: 'insert', rows: rowsOf(webhook, delivery) }]);
}

function namedBy(url: string): string[] {
  const parts = /^\/api\/webhook\/([^/]+)\/([^/]+)\/([^/?]+)(?:\?|$)/.exec(url)?.slice(1);
  if (!parts) throw new HttpError(404, 'webhooks are at /api/webhook/DATABASE/SCHEMA/NAME');
  return parts.map((part) => unescape(part));
}

async function bodyOf(request: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new HttpError(413, `the body is larger than ${MAX_BODY_BYTES} bytes`);
  return Buffer.concat(chunks);
}
