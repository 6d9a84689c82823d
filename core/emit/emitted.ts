import { formatName, isObject, type Resource } from '../model';

/** Texts by path, relative to the project and with forward slashes. */
export type Files = Readonly<Record<string, string>>;

/** Something that the files do not cover. On the server it is left alone. */
export interface LeftOut {
  readonly what: string;
  readonly reason: string;
}

export interface Emitted {
  readonly files: Files;
  readonly leftOut: readonly LeftOut[];
}

export function leftOut(resource: Resource, reason: string): LeftOut {
  return { what: describe(resource), reason };
}

function describe(resource: Resource): string {
  if (isObject(resource)) return `${resource.kind.replace('-', ' ')} ${formatName(resource.name)}`;
  if (resource.kind === 'column-comment')
    return `comment on ${formatName([...resource.on, resource.column])}`;
  const role = resource.role === undefined ? 'the system' : formatName([resource.role]);
  switch (resource.kind) {
    case 'grant': {
      const { on, privilege } = resource;
      if (on === 'system') return `${privilege} on the system for ${role}`;
      const kind = on.namespace === 'item' ? '' : `${on.namespace.replace('-', ' ')} `;
      return `${privilege} on ${kind}${formatName(on.name)} for ${role}`;
    }
    case 'membership':
      return `membership of ${formatName([resource.member])} in ${role}`;
    case 'default-privilege':
      return `default ${resource.privilege} for ${role}`;
    case 'parameter':
      return `parameter ${resource.parameter} of ${role}`;
  }
}
