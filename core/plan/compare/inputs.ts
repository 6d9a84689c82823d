import {
  type Address,
  addressKey,
  clusterOf,
  formatName,
  inputsOf,
  isSetting,
  item,
  keyOf,
  type Name,
  parentOf,
  type Resource,
  sameName,
  subjectOf,
} from '../../model';
import { didYouMean } from '../../suggest';
import { type Context, type Declaration, declaresObject } from '../context';
import { runsInCluster } from '../kinds/traits';

/** Checks that all that the resources to be built refer to is live, or is built too. */
export function checkInputs(
  pending: readonly Resource[],
  declarations: readonly Declaration[],
  context: Context,
): void {
  const { catalog, scope } = context;
  const objects = declarations.filter(declaresObject);
  const coming = new Set(objects.filter(({ selected }) => selected).map(({ resource }) => keyOf(resource)));
  const unselected = new Set(objects.map(({ resource }) => keyOf(resource)));
  // The server chooses the tables of these sources, so their names are not known yet.
  const openSchemas = objects.flatMap(({ resource, listing }) =>
    resource.kind === 'source' && (resource.selection ?? listing === 'deferred')
      ? [parentOf(resource.name)]
      : [],
  );
  const exists = ({ namespace, name }: Address): boolean =>
    catalog.find({ namespace, name }) !== undefined ||
    coming.has(addressKey({ namespace, name })) ||
    (namespace === 'item' && openSchemas.some((schema) => sameName(schema, parentOf(name)))) ||
    (namespace === 'schema' &&
      name[1] === 'public' &&
      !catalog.find(database(name)) &&
      exists(database(name)));
  // A hook may create anything.
  if (scope.assumeInputs || pending.some((resource) => !isSetting(resource) && resource.hooks?.before.length))
    return;

  for (const resource of pending) {
    for (const address of needsOf(resource, catalog.session.cluster).filter((needed) => !exists(needed))) {
      const { namespace, name } = address;
      const subject = isSetting(resource)
        ? `A ${resource.kind.replace('-', ' ')}`
        : formatName(resource.name);
      const needs = `${subject} needs ${namespace === 'item' ? '' : `${namespace} `}${formatName(name)}`;
      const peers = [...catalog.named(), ...objects.map((entry) => entry.resource)].filter((peer) =>
        keyOf(peer).startsWith(namespace),
      );
      const suggestion = didYouMean(
        formatName(name),
        peers.map((peer) => formatName(peer.name)),
      );
      context.problem(
        resource,
        unselected.has(addressKey(address))
          ? `${needs}, which is not on the server yet. Select it too.`
          : `${needs}, ${scope.whyMissing?.(name) ?? `which is neither declared nor on the server.${suggestion || ' Declare it, or correct the name.'}`}`,
      );
    }
  }
  context.check();
}

function database(name: Name): Address {
  return { namespace: 'database', name: name.slice(0, 1) };
}

/** The objects that must exist before a resource can. */
export function needsOf(resource: Resource, sessionCluster: string): Address[] {
  const roles = (...names: (string | undefined)[]): Address[] =>
    names.flatMap((name) =>
      name === undefined || name === 'PUBLIC' ? [] : { namespace: 'role' as const, name: [name] },
    );
  const container = (name: Name): Address[] => {
    if (name.length === 0) return [];
    return [name.length === 1 ? database(name) : { namespace: 'schema', name }];
  };
  switch (resource.kind) {
    case 'grant':
    case 'column-comment':
      return [
        ...[subjectOf(resource) ?? []].flat(),
        ...roles(resource.kind === 'grant' ? resource.role : undefined),
      ];
    case 'membership':
      return roles(resource.role, resource.member);
    case 'default-privilege':
      return [...roles(resource.creator, resource.role), ...container(resource.within)];
    case 'parameter':
      return roles(resource.role);
    default: {
      const cluster = clusterOf(resource) ?? (runsInCluster(resource) ? sessionCluster : undefined);
      return [
        ...(resource.kind === 'replica' ? [] : container(parentOf(resource.name))),
        ...(cluster === undefined ? [] : [{ namespace: 'cluster' as const, name: [cluster] }]),
        ...inputsOf(resource).map(item),
        ...roles(resource.owner),
      ];
    }
  }
}
