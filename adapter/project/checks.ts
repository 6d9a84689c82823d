import { formatName } from '../../core/model/name';
import type { Problems } from '../problems';
import type { Graph } from './graph';
import { catalogName, isEphemeral, labelOf } from './nodes';
import type { Model, Node, RelationName, Seed } from './nodes';

/** The rules that span several nodes. */
export function checkGraph(graph: Graph, now: Date, problems: Problems): void {
  checkRelationNames([...graph.ofType('seed'), ...graph.ofType('model')], problems);
  for (const model of graph.ofType('model')) {
    const readers = graph
      .childrenOf(model)
      .filter((child) =>
        ['model', 'snapshot', 'analysis', 'exposure', 'operation'].includes(child.resourceType),
      );
    if (model.config.access === 'private') checkPrivate(model, readers, problems);
    if (model.deprecationDate) warnOfDeprecation(model, model.deprecationDate, readers, now, problems);
  }
}

function checkRelationNames(nodes: readonly (Model | Seed)[], problems: Problems): void {
  const owners = new Map<string, string>();
  const claim = (node: Node, relation: RelationName, label: string): void => {
    const name = formatName(catalogName(relation));
    const owner = owners.get(name);
    if (owner) problems.add(node.place, `${label} and ${owner} would both be ${name}; give one an alias`);
    owners.set(name, label);
  };
  for (const node of nodes.filter((candidate) => !isEphemeral(candidate))) {
    claim(node, node.relation, `'${labelOf(node)}'`);
    if (node.resourceType === 'model' && node.pointer)
      claim(node, node.pointer, `the pointer to '${labelOf(node)}'`);
  }
}

function checkPrivate(model: Model, readers: readonly Node[], problems: Problems): void {
  for (const reader of readers.filter(({ config }) => config.group !== model.config.group)) {
    problems.add(
      placeOfRef(reader, model),
      `'${labelOf(model)}' is private to the group '${String(model.config.group)}'`,
    );
  }
}

function warnOfDeprecation(
  model: Model,
  date: Date,
  readers: readonly Node[],
  now: Date,
  problems: Problems,
): void {
  const message = `'${labelOf(model)}' ${date < now ? 'was' : 'will be'} deprecated on ${date.toISOString().slice(0, 10)}`;
  if (date < now) problems.warn(model.place, message, 'DeprecatedModel');
  const name = date < now ? 'DeprecatedReference' : 'UpcomingReferenceDeprecation';
  for (const reader of readers)
    problems.warn(placeOfRef(reader, model), `${message}; stop referring to it`, name);
}

function placeOfRef(reader: Node, model: Model): Node['place'] {
  return reader.references.find(({ name }) => name === model.name)?.place ?? reader.place;
}
