import type { CreateStatement } from '../ast/create';
import type { ClusterName } from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { clause, dotted, hang, ident, type Part, words } from './phrases';

/** `CREATE [OR REPLACE] KIND [IF NOT EXISTS]` */
export function title(kind: string, { ifExists }: CreateStatement): Phrase {
  return words(
    'CREATE',
    ifExists === 'replace' && 'OR REPLACE',
    kind,
    ifExists === 'skip' && 'IF NOT EXISTS',
  );
}

/** The title, the name, and any list of columns. */
export function head(kind: string, statement: CreateStatement, columns?: Part): Phrase {
  return hang(title(kind, statement), statement.name.length > 0 && hang(dotted(statement.name), columns));
}

export function clusterPhrase(cluster: ClusterName): Phrase {
  return 'id' in cluster ? `[${cluster.id}]` : ident(cluster.name);
}

export function inCluster(cluster: ClusterName | undefined): Part {
  return clause('IN CLUSTER', cluster && clusterPhrase(cluster));
}
