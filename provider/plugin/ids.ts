import {
  type Address,
  type Catalog,
  formatName,
  isSetting,
  type LiveObject,
  type Resource,
  type Setting,
} from '../../core';

/** One field of a setting's id: fixed text, or an object that may be given by catalog id or by name. */
type Field = string | Address;

const role = (name: string): Field => (name === 'PUBLIC' ? 'p' : { namespace: 'role', name: [name] });

/** The official provider's layouts, but for role parameters, which it cannot import. */
function fieldsOf(setting: Setting, catalog: Catalog): Field[] {
  switch (setting.kind) {
    case 'grant':
      return setting.on === 'system'
        ? ['GRANT SYSTEM', role(setting.role), setting.privilege]
        : ['GRANT', objectType(setting.on, catalog), setting.on, role(setting.role), setting.privilege];
    case 'membership':
      return ['ROLE MEMBER', role(setting.role), role(setting.member)];
    case 'default-privilege': {
      const { within } = setting;
      return [
        'GRANT DEFAULT',
        setting.objectType,
        role(setting.role),
        role(setting.creator),
        within.length > 0 ? { namespace: 'database', name: within.slice(0, 1) } : '',
        within.length > 1 ? { namespace: 'schema', name: within } : '',
        setting.privilege,
      ];
    }
    case 'parameter':
      return setting.role === undefined ? [setting.parameter] : [role(setting.role), setting.parameter];
    case 'column-comment':
      return [{ namespace: 'item', name: setting.on }, setting.column];
  }
}

function objectType(address: Address, catalog: Catalog): string {
  const live = catalog.find(address);
  const word = live?.kind === 'export' || live?.kind === 'webhook' ? live.form : (live?.kind ?? 'table');
  return word.replace('subsource', 'source').replace('-', ' ').toUpperCase();
}

/** The part of a resource's id that follows the region. */
export function idOf(live: LiveObject | Resource | undefined, catalog: Catalog): string {
  if (!live || !isSetting(live)) return live && 'id' in live ? live.id : '';
  return fieldsOf(live, catalog)
    .map((field) => (typeof field === 'string' ? field : (catalog.find(field)?.id ?? formatName(field.name))))
    .join('|');
}

/** Whether an import id means that setting. A grant's object type is not compared: the server's migration changes it. */
export function identifies(id: string, setting: Setting, catalog: Catalog): boolean {
  const written = id.split('|');
  const fields = fieldsOf(setting, catalog);
  return (
    written.length === fields.length &&
    fields.every((field, index) => {
      const text = written[index] ?? '';
      if (index === 1 && fields[0] === 'GRANT') return true;
      if (typeof field === 'string')
        return (text === 'PUBLIC' ? 'p' : text).toUpperCase() === field.toUpperCase();
      return [catalog.find(field)?.id, formatName(field.name), field.name.join('.')].includes(text);
    })
  );
}

/** `self-hosted:u12` or `aws/us-east-1:u12`. The official provider may put `id:` or `name:` after the region. */
export function splitId(written: string): { region?: string; id: string } {
  const [, region, id = written] =
    /^(self-hosted|[a-z]+\/[a-z0-9-]+):(?:id:|name:)?(.*)$/s.exec(written) ?? [];
  return { region, id };
}
