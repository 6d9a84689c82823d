import { ProjectError } from '../../core/errors';
import { formatName, lastPart, resourcesOf, sameName } from '../../core/model';
import type { CatalogObject, NameDefaults } from '../../core/model';
import { SqlSyntaxError, isCreate, parseStatement, quoteName, tokenize } from '../../core/sql';
import type { CreateStatement } from '../../core/sql';
import { locate } from '../compile/locate';
import { atPlace, errorAt } from '../problems';
import { catalogName } from '../project/nodes';
import type { Model } from '../project/nodes';
import { knownMistakes } from './outdated';

const FORMS = {
  source: {
    keyword: 'SOURCE',
    types: ['create-source', 'create-webhook'],
    shape: 'FROM POSTGRES CONNECTION …, or another connector',
  },
  source_table: {
    keyword: 'TABLE',
    types: ['create-table-from-source', 'create-webhook'],
    shape: 'FROM SOURCE … (REFERENCE …)',
  },
  sink: { keyword: 'SINK', types: ['create-sink'], shape: 'FROM … INTO …' },
};

export type IngestionKind = keyof typeof FORMS;

/** The objects of a model whose body is the rest of a CREATE statement. The first is the model's own. */
export function ingestionObjects(
  model: Model,
  kind: IngestionKind,
  body: string,
  cluster: string | undefined,
  defaults: NameDefaults,
): CatalogObject[] {
  const name = catalogName(model.relation);
  const statement = parseBody(model, kind, body);
  // Before dbt-materialize 1.7.6, a body was the whole statement.
  if (!sameName(statement.name, name.slice(-statement.name.length))) {
    const advice = `start it at FROM, and if need be set config(alias='${lastPart(statement.name)}')`;
    throw errorAt(
      model.place,
      `this creates ${formatName(statement.name)}, but the model is ${formatName(name)}; ${advice}`,
    );
  }
  const isPlaced =
    kind !== 'source_table' && cluster !== undefined && !('cluster' in statement && statement.cluster);
  const placed = { ...statement, name, ...(isPlaced && { cluster: { name: cluster } }) };
  return atPlace(model.place, '', () => resourcesOf(placed, defaults));
}

function parseBody(model: Model, kind: IngestionKind, body: string): CreateStatement {
  const { keyword, types, shape } = FORMS[kind];
  const misshapen = (offset: number): Error =>
    errorAt(locate(model, body, offset), `the body of a ${kind} model is ${shape}`);
  const known = knownMistakes(body, kind === 'source_table');
  let prefix = '';
  try {
    const [first] = tokenize(body);
    if (!first || ['SELECT', 'WITH'].includes(first.value)) throw misshapen(first?.start ?? 0);
    prefix = first.value === 'CREATE' ? '' : `CREATE ${keyword} ${quoteName(catalogName(model.relation))} `;
    // An option that we do not know is for the server to judge, unless it is known to be outdated.
    const unknownOptions = known.length === 0;
    const statement = parseStatement(prefix + body, { extensions: true, unknownOptions });
    if (isCreate(statement) && types.includes(statement.type)) return statement;
    throw misshapen(first.start);
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    const mistakes =
      known.length > 0
        ? known
        : [{ offset: Math.max(0, error.offset - prefix.length), advice: error.message }];
    throw new ProjectError(
      mistakes.map(({ offset, advice }) => errorAt(locate(model, body, offset), advice).message),
    );
  }
}
