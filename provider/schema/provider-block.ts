import { z } from 'zod';
import { type Name, formatName } from '../../core/model/name';
import { parseName } from '../../core/sql';
import { describe } from './define';
import type { Values } from './description';
import { choice, extra, flag, mark, port, sensitive, text, textMap, texts } from './fields';
import { parse } from './validate';
import { mapValues } from './values';

const RESERVED_OPTIONS = ['transaction_isolation', 'application_name'];

const fromEnv = <Field extends z.ZodType>(env: string, field: Field): z.ZodOptional<Field> =>
  mark(field.optional(), { env });

const sessionOptions = z
  .record(z.string(), z.string())
  .refine(
    (options) =>
      Object.keys(options).every(
        (key) => /^[a-z_]\w*$/i.test(key) && !RESERVED_OPTIONS.includes(key.toLowerCase()),
      ),
    `keys must be names of session variables, other than ${RESERVED_OPTIONS.join(' and ')}`,
  );

export const providerBlock = describe({
  type: 'materialize',
  summary: 'Where Materialize is, and what may be lost there.',
  attributes: {
    host: fromEnv('MZ_HOST', text('The server. If omitted, an app password finds it in Materialize Cloud.')),
    port: fromEnv('MZ_PORT', port('The SQL port; 6875 if omitted.')),
    username: fromEnv('MZ_USERNAME', text('The role to connect as; `materialize` if omitted.')),
    password: fromEnv('MZ_PASSWORD', sensitive(text('Its password, or an app password.'))),
    database: fromEnv('MZ_DATABASE', text('The database to connect to; `materialize` if omitted.')),
    sslmode: fromEnv(
      'MZ_SSLMODE',
      choice(
        ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'],
        'As in libpq; `require` if omitted.',
      ),
    ),
    options: mark(sessionOptions, {
      description: 'Session variables for every connection, such as `cluster`.',
    }).optional(),
    default_region: fromEnv(
      'MZ_DEFAULT_REGION',
      text('The region of Materialize Cloud; `aws/us-east-1` if there is no `host`.'),
    ),
    endpoint: fromEnv('MZ_ENDPOINT', text('Where an app password signs in to Materialize Cloud.')),
    cloud_endpoint: fromEnv('MZ_CLOUD_ENDPOINT', text('Where Materialize Cloud lists its regions.')),
    base_endpoint: text('Accepted for the sake of existing configurations, and not used.').optional(),
    sandbox: extra(flag("Use the project's embedded sandbox, and no server.")),
    sandbox_upstreams: extra(
      textMap(
        'What the sandbox reads for each host that a connection names: `host:port` of a Postgres, or a folder of fixtures.',
      ).optional(),
    ),
    allow: extra(texts('Consent to hazards, each as `HAZARD:NAME`. NAME may be a glob.').optional()),
    timeout: extra(
      fromEnv(
        'HEADWATER_TIMEOUT',
        mark(z.number().positive('must be a number of seconds above 0'), {
          description:
            'How many seconds one statement, or one wait for a snapshot, hydration or the lease, may take.',
        }),
      ),
    ),
    project_dir: extra(
      text(
        'The folder that holds `.headwater/`, and that fixture folders are relative to. Constructs set it.',
      ).optional(),
    ),
    declared_names: extra(
      texts('Every object that the stack declares, by its whole name. Constructs set it.').optional(),
    ),
    declared_exports: extra(
      textMap('The source of each table that a Kafka or counter source feeds. Constructs set it.').optional(),
    ),
  },
});

/** The provider block, with the environment's values where it has none. Nothing else is defaulted. */
export type ProviderSettings = z.output<typeof providerBlock.shape>;

export function providerSettings(config: Values, env: NodeJS.ProcessEnv = process.env): ProviderSettings {
  const { shape, block } = providerBlock;
  const inherited = mapValues(
    block.attributes,
    (attribute, name) => config[name] ?? ((attribute.env && env[attribute.env]) || null),
  );
  return parse(shape, block, { ...config, ...inherited }, 'provider "materialize" (or its MZ_* variables)');
}

/** What the stack declares beyond the one resource that Terraform sends. */
export interface Declared {
  readonly declared: (name: Name) => boolean;
  readonly exportsOf: (source: Name) => Name[];
}

export function declaredBy({ declared_names = [], declared_exports = {} }: ProviderSettings): Declared {
  const canonical = (written: string): string => formatName(parseName(written));
  const names = new Set(declared_names.map(canonical));
  const exports = Object.entries(mapValues(declared_exports, canonical));
  return {
    declared: (name) => names.has(formatName(name)),
    exportsOf: (source) =>
      exports.filter(([, owner]) => owner === formatName(source)).map(([name]) => parseName(name)),
  };
}

/** A `ModelRun` hands its stack's provider block to `headwater run` in this variable, and in `MZ_*`. */
export const STACK_TARGET_VARIABLE = 'HEADWATER_STACK_TARGET';

/** The settings of the stack that started this process, if one did. `project_dir` is relative to the working directory. */
export function stackTarget(env: NodeJS.ProcessEnv = process.env): ProviderSettings | undefined {
  const block = env[STACK_TARGET_VARIABLE];
  return block ? providerSettings(JSON.parse(block) as Values, env) : undefined;
}
