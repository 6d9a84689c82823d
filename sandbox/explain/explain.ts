import { printName, type Explain, type Explainee } from '../../core/sql';
import { indexedId, queryOf } from '../catalog/definition';
import { SYSTEM_ROLE } from '../catalog/entries';
import { fullName, kindInWords, resolveCluster, resolveItem, typeInWords } from '../catalog/names';
import { requireSchemaUsage } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import type { DdlContext, Draft } from '../ddl/context';
import { createIndex } from '../ddl/indexes';
import { resolvePlace } from '../ddl/places';
import { planBody, planMaterialization, planQuery, type Body } from '../ddl/views';
import { textField, type Field } from '../engine/types';
import { notInSandbox } from '../session/errors';
import { planText } from './plan-text';

type Plan = NonNullable<Explain['plan']>;

const TITLES: Partial<Record<string, string>> = {
  PLAN: 'Physical Plan',
  'RAW PLAN': 'Raw Plan',
  'DECORRELATED PLAN': 'Decorrelated Plan',
  'LOCALLY OPTIMIZED PLAN': 'Locally Optimized Plan',
  'OPTIMIZED PLAN': 'Optimized Plan',
  'PHYSICAL PLAN': 'Physical Plan',
};

export function explainField({ plan }: Explain): Field {
  return textField((plan && TITLES[plan.stage ?? 'PLAN']) ?? notInSandbox('this kind of EXPLAIN'));
}

/** Refuses what the server's `EXPLAIN` refuses. It changes nothing, and takes no privilege but `USAGE` on schemas. */
export async function explainPlan({ plan }: Explain, context: DdlContext): Promise<string> {
  const {
    stage = 'PLAN',
    format = 'TEXT',
    options,
    subject,
  }: Plan = plan ?? notInSandbox('this kind of EXPLAIN');
  if (!format.endsWith('TEXT')) notInSandbox(`EXPLAIN AS ${format}`);
  const { catalog, scope } = context;
  const { title, body } = await planSubject({ ...context, catalog: catalog.fork(), notices: [] }, subject);
  const named = subject.type === 'existing' ? [resolveItem(catalog, scope, subject.name)] : body.inputs;
  for (const item of named) requireSchemaUsage(catalog, scope.roleId, item);
  // The later stages are those of a dataflow, which has a name.
  return planText(catalog, body, options, /^(PLAN|OPTIMIZED|PHYSICAL)/.test(stage) ? title : undefined);
}

async function planSubject(draft: Draft, subject: Explainee): Promise<{ title: string; body: Body }> {
  const { catalog, scope } = draft;
  if ('ifExists' in subject && subject.ifExists === 'skip') {
    const statement = kindInWords(subject.type.replace('create-', '')).toUpperCase();
    fail(
      `Cannot EXPLAIN a CREATE ${statement} that explictly sets IF NOT EXISTS (the behavior is implied within the scope of an enclosing EXPLAIN)`,
    );
  }
  switch (subject.type) {
    case 'select':
      return { title: 'Explained Query', body: await planQuery(draft, subject.sql) };
    case 'create-view': {
      const place = resolvePlace(draft, subject.name, subject.temporary);
      return { title: place.parts.join('.'), body: await planBody(draft, 'view', place, subject) };
    }
    case 'create-materialized-view': {
      resolveCluster(catalog, scope, subject.cluster);
      const place = resolvePlace(draft, subject.name);
      const body = await planBody(draft, 'materialized-view', place, subject);
      planMaterialization(draft, subject, body);
      return { title: place.parts.join('.'), body };
    }
    case 'create-index': {
      await createIndex(
        { ...draft, scope: { ...scope, roleId: SYSTEM_ROLE } },
        { ...subject, ifExists: 'skip' },
      );
      return {
        title: subject.name.join('.'),
        body: await planQuery(draft, `TABLE ${printName(subject.on.parts)}`),
      };
    }
    case 'existing': {
      const item = resolveItem(catalog, scope, subject.name);
      const [title, kind] = [fullName(catalog, item), subject.kind.toLowerCase()];
      if (typeInWords(item) !== kind)
        fail(
          `Expected [${item.id} AS ${title}] to be ${kind === 'index' ? 'an' : 'a'} ${kind}, not a ${typeInWords(item)}`,
        );
      const query = item.type === 'index' ? `TABLE [${indexedId(item)} AS "indexed"]` : queryOf(item);
      return {
        title,
        body: await planQuery(
          draft,
          query ?? notInSandbox(`EXPLAIN of ${title}, whose definition it cannot read`),
        ),
      };
    }
    default:
      return notInSandbox('this kind of EXPLAIN');
  }
}
