import type { Catalog } from '../../core/catalog/catalog';
import type { LiveObject } from '../../core/catalog/live';
import { formatName, item, type Name } from '../../core/model';
import { printName, quoteString } from '../../core/sql';
import { printable } from './printable';
import type { Moved } from './report';

type Attachment = Pick<Moved, 'what' | 'value' | 'restore'>;

/** What was on `live`, and afterwards is on the name `to` and not on its own. */
export function movedFrom(live: LiveObject, to: Name, before: Catalog, after: Catalog): Moved[] {
  const successor = after.item(live.name);
  const keyword = live.kind === 'source' ? 'SOURCE' : 'VIEW';
  const stillThere = new Set(
    successor ? attachments(successor, keyword, after).map(({ restore }) => restore) : [],
  );
  return attachments(live, keyword, before)
    .filter(({ restore }) => !stillThere.has(restore))
    .map((attachment) => ({ ...attachment, from: formatName(live.name), to: formatName(to) }));
}

function attachments(live: LiveObject, keyword: string, catalog: Catalog): Attachment[] {
  const name = printName(live.name);
  const { owner, comment } = live;
  const found: Attachment[] = [];
  if (owner !== undefined)
    found.push({
      what: 'owner',
      value: owner,
      restore: `ALTER ${keyword} ${name} OWNER TO ${printName([owner])}`,
    });
  if (typeof comment === 'string')
    found.push({
      what: 'comment',
      value: comment,
      restore: `COMMENT ON ${keyword} ${name} IS ${literal(comment)}`,
    });
  for (const setting of catalog.attachedTo(item(live.name))) {
    if (setting.kind === 'grant' && setting.role !== owner) {
      const { privilege, role } = setting;
      const grantee = role === 'PUBLIC' ? role : printName([role]);
      const restore = `GRANT ${privilege} ON TABLE ${name} TO ${grantee}`;
      found.push({ what: 'grant', value: `${privilege} to ${grantee}`, restore });
    } else if (setting.kind === 'column-comment') {
      const { column, text } = setting;
      const restore = `COMMENT ON COLUMN ${printName([...live.name, column])} IS ${literal(text)}`;
      found.push({ what: 'column comment', value: `${column}: ${text}`, restore });
    }
  }
  return found;
}

/** On one line, with nothing that a report would spell out, so that a copy of it means the same. */
function literal(text: string): string {
  return printable(text) === text
    ? quoteString(text)
    : `E${printable(quoteString(text.replaceAll('\\', '\\\\')))}`;
}
