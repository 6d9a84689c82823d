import { isCreate } from '../../core/sql';
import type {
  AccessStatement,
  Alter,
  AlterSystem,
  Comment,
  CreateStatement,
  Drop,
  ValidateConnection,
} from '../../core/sql';
import { kindInWords } from '../catalog/names';
import { fail, SqlError } from '../catalog/sql-error';
import { UpstreamError } from '../upstream';
import { alter } from './alter';
import { audit } from './audit';
import { createCluster, createReplica } from './clusters';
import { comment } from './comments';
import { createConnection, validateConnection } from './connections';
import type { DdlContext, DdlPlan, Draft } from './context';
import { drop } from './drop';
import { alterDefaultPrivileges, changePrivileges } from './grants';
import { createIndex } from './indexes';
import { checkLimits } from './limits';
import { createMetricSink } from './metric-sinks';
import { createDatabase, createSchema } from './namespaces';
import { createNetworkPolicy } from './network-policies';
import { dropOwned, reassignOwned } from './owners';
import { changeMembership, createRole } from './roles';
import { createSecret } from './secrets';
import { createSink } from './sinks';
import { createTableFromSource } from './source-tables';
import { createSource, createWebhook } from './sources';
import { alterSystem } from './system-parameters';
import { createTable, createType } from './tables';
import { createMaterializedView, createView } from './views';

export type DdlStatement =
  CreateStatement | Alter | AlterSystem | Drop | Comment | AccessStatement | ValidateConnection;

type Type = DdlStatement['type'];
type Planner<S> = (draft: Draft, statement: S) => void | Promise<void>;

const PLANNERS: { readonly [T in Type]: Planner<DdlStatement & { type: T }> } = {
  'create-database': createDatabase,
  'create-schema': createSchema,
  'create-cluster': createCluster,
  'create-replica': createReplica,
  'create-network-policy': createNetworkPolicy,
  'create-role': createRole,
  'create-secret': createSecret,
  'create-connection': createConnection,
  'create-source': createSource,
  'create-subsource': () => fail('CREATE SUBSOURCE statements are not supported', { code: '0A000' }),
  'create-table-from-source': createTableFromSource,
  'create-webhook': createWebhook,
  'create-table': createTable,
  'create-view': createView,
  'create-materialized-view': createMaterializedView,
  'create-index': createIndex,
  'create-sink': createSink,
  'create-metric-sink': createMetricSink,
  'create-type': createType,
  alter,
  'alter-system': alterSystem,
  'alter-default-privileges': alterDefaultPrivileges,
  comment,
  drop,
  'drop-owned': dropOwned,
  'reassign-owned': reassignOwned,
  grant: changePrivileges,
  revoke: changePrivileges,
  'grant-role': changeMembership,
  'revoke-role': changeMembership,
  'validate-connection': validateConnection,
};

/** Works out what a statement would change, or throws the server's refusal. It changes nothing itself. */
export async function planDdl(statement: DdlStatement, context: DdlContext): Promise<DdlPlan> {
  const { catalog: base, scope } = context;
  if (!base.find('role', scope.roleId)) {
    fail(`role ${scope.roleId} was concurrently dropped`, {
      code: '42501',
      detail: 'Please disconnect and re-connect with a valid role.',
    });
  }
  const draft: Draft = { ...context, catalog: base.fork(), notices: [] };
  try {
    await (PLANNERS[statement.type] as Planner<DdlStatement>)(draft, statement);
  } catch (error) {
    throw error instanceof UpstreamError
      ? new SqlError(error.message, { detail: error.detail, hint: error.hint })
      : error;
  }
  checkLimits(base, draft.catalog);
  audit(draft, base, statement);
  return { updates: draft.catalog.changes(), notices: draft.notices, tag: tagOf(statement) };
}

function tagOf(statement: DdlStatement): string {
  if (statement.type === 'alter' || statement.type === 'drop')
    return `${statement.type} ${kindInWords(statement.kind)}`.toUpperCase();
  if (statement.type === 'create-webhook') return `CREATE ${statement.form.toUpperCase()}`;
  if (statement.type === 'create-table-from-source') return 'CREATE TABLE';
  if (isCreate(statement))
    return `CREATE ${kindInWords(statement.type.slice('create-'.length)).toUpperCase()}`;
  return statement.type.replaceAll('-', ' ').toUpperCase();
}
