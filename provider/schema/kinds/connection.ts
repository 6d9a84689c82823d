import type { z } from 'zod';
import type { ConnectionType, Option } from '../../../core/sql';
import { type Attributes, type Strict, resource } from '../define';
import type { ResourceDescription } from '../description';
import { flag, option, unreadable, withDefault } from '../fields';
import { ITEM, item, itemAttributes, reference, secretReference } from '../names';
import { attributesOf, optionsOf, textOrSecret } from '../options';
import type { Rule } from '../rules';

const CONNECTION = {
  ...ITEM,
  validate: unreadable(withDefault(flag('Whether the server tries it when it is created or changed.'), true)),
};

export const sshTunnel = option(
  'SSH TUNNEL',
  reference('An SSH tunnel connection to go through.'),
).optional();

export const ROUTE = {
  ssh_tunnel: sshTunnel,
  aws_privatelink: option(
    'AWS PRIVATELINK',
    reference('An AWS PrivateLink connection to go through.'),
    'privatelink',
  ).optional(),
};

export const TLS = {
  ssl_certificate_authority: option(
    'SSL CERTIFICATE AUTHORITY',
    textOrSecret('The CA certificate to trust, in PEM.'),
  ).optional(),
  ssl_certificate: option('SSL CERTIFICATE', textOrSecret('The client certificate, in PEM.')).optional(),
  ssl_key: option('SSL KEY', secretReference('The secret that holds the client key.')).optional(),
};

export const password = option('PASSWORD', secretReference('The secret that holds the password.')).optional();

interface Account<Shape extends z.ZodRawShape> {
  readonly type: string;
  readonly connectionType: ConnectionType;
  readonly summary: string;
  readonly attributes: Shape;
  readonly rules?: readonly Rule[];
  readonly details?: ResourceDescription['details'];
  /** For options that are more than one attribute. */
  readonly write?: (attributes: Attributes<Shape>) => Option[];
  readonly read?: (options: readonly Option[]) => Partial<z.input<Strict<Shape>>>;
}

/** A connection is its options, so its attributes say all. */
export function connection<Shape extends z.ZodRawShape>(
  account: Account<Shape>,
): ResourceDescription<Strict<typeof CONNECTION & Shape>> {
  const { connectionType, attributes: fields, write, read } = account;
  const all: typeof CONNECTION = { ...CONNECTION, ...fields };
  const description: ResourceDescription = resource({
    ...account,
    type: `connection_${account.type}`,
    kind: 'connection',
    accepts: (live) => live.connectionType === connectionType,
    attributes: all,
    toModel: (attributes) => ({
      kind: 'connection',
      ...item(attributes),
      connectionType,
      options: [
        ...(write?.(attributes as unknown as Attributes<Shape>) ?? []),
        ...optionsOf(fields, attributes),
      ],
      // As in the official provider, `true` leaves it to the server, which cannot try a tunnel that is not set up yet.
      validate: attributes.validate ? undefined : false,
    }),
    fromModel: (live) => ({
      ...itemAttributes(live),
      ...attributesOf(fields, live.options),
      ...read?.(live.options),
    }),
  });
  return description as ResourceDescription<Strict<typeof CONNECTION & Shape>>;
}
