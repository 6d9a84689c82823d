import type { Catalog } from '../../core/catalog/catalog';
import type { LiveObject } from '../../core/catalog/live';
import { formatName } from '../../core/model';
import type { Holder, LineageNode } from './report';

const CARRY_NO_ROWS = ['secret', 'connection', 'type'];

/** What has a name, in the words of the report. */
export function holderOf(live: LiveObject): Holder {
  return { kind: kindOf(live), id: live.id };
}

function kindOf(live: LiveObject): string {
  switch (live.kind) {
    case 'export':
    case 'webhook':
      return live.form;
    case 'progress':
      return live.form === 'view' ? 'view' : 'progress';
    case 'unreadable':
      return live.itemType.replaceAll('-', ' ');
    default:
      return live.kind.replaceAll('-', ' ');
  }
}

export function lineageOf(catalog: Catalog): LineageNode[] {
  const carriesRows = (live?: LiveObject): boolean =>
    live?.name.length === 3 && !CARRY_NO_ROWS.includes(kindOf(live));
  return [...catalog.named()].filter(carriesRows).map((live) => ({
    name: formatName(live.name),
    ...holderOf(live),
    reads: live.reads.filter((name) => carriesRows(catalog.item(name))).map(formatName),
  }));
}
