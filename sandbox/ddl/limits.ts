import type { Catalog } from '../catalog/catalog';
import { limit } from '../catalog/parameters';
import type { Limit } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { limitsOf, tags } from '../catalog/tags';

const NOUNS: Partial<Record<Limit, string>> = {
  max_aws_privatelink_connections: 'AWS PrivateLink Connection',
  max_kafka_connections: 'Kafka Connection',
  max_mysql_connections: 'MySQL Connection',
  max_network_policies: 'network_policy',
  max_postgres_connections: 'PostgreSQL Connection',
  max_replicas_per_cluster: 'cluster replica',
  max_sql_server_connections: 'SQL Server Connection',
};

/** Only growth is refused: a catalog that is over a limit already, as a clone may be, can still shrink. */
export function checkLimits(base: Catalog, draft: Catalog): void {
  for (const { before, after } of draft.changes()) {
    for (const [name, scope] of after && !before ? limitsOf(after) : []) {
      const tag = tags.limit(name, scope);
      const [current, desired, allowed] = [base.count(tag), draft.count(tag), limit(draft, name)];
      if (desired <= Math.max(current, allowed)) continue;
      const noun = NOUNS[name] ?? name.replace(/^max_|s(_per_.*)?$/g, '').replace('_', ' ');
      fail(
        `creating ${noun} would violate ${name} limit (desired: ${desired}, limit: ${allowed}, current: ${current})`,
        {
          code: '53000',
          hint: `Drop an existing ${noun} or contact support to request a limit increase.`,
        },
      );
    }
  }
}
