import type { Catalog } from '../../core/catalog/catalog';
import type { LiveObject, LiveSource } from '../../core/catalog/live';
import { formatName, item, lastPart } from '../../core/model';
import { sqlTarget } from '../../core/plan/server-kind';
import { printable } from '../../core/printable';
import { printName, quoteString } from '../../core/sql';
import type { Moved } from './report';

interface Attachment extends Pick<Moved, 'what' | 'value'> {
  /** What it is the value of. An object has one owner and one comment, and so has each column. */
  readonly slot: string;
  readonly statementFor: (holder: LiveObject) => string;
}

/**
 * The migration has a multi-output source and its progress trade names, while what is attached to each stays with
 * its id. This finds what each name had before and lacks afterwards. It passes over what someone has changed
 * since: a grant that was revoked, and a comment that was written again.
 */
export function movedBetween(source: LiveSource, before: Catalog, after: Catalog): Moved[] {
  const progress = before.item(source.progress ?? []);
  if (!progress) return [];
  const withId = ({ id }: LiveObject): LiveObject | undefined =>
    after.objects.find((live) => live.id === id && live.name.length === 3);

  const lostBy = (live: LiveObject, twin: LiveObject): Moved[] => {
    const [sameId, heir] = [withId(live), withId(twin)];
    if (!sameId || !heir || lastPart(heir.name) !== lastPart(live.name)) return [];
    const [onSameId, onHeir, onTwin] = [
      valuesOn(sameId, after),
      valuesOn(heir, after),
      valuesOn(twin, before),
    ];
    return attachments(live, before)
      .filter(({ slot, value }) => onHeir.get(slot) !== value)
      .filter(({ what, slot }) =>
        what === 'grant' ? onSameId.has(slot) : !onHeir.has(slot) || onHeir.get(slot) === onTwin.get(slot),
      )
      .map(({ what, value, statementFor }) => ({
        what,
        value,
        restore: statementFor(heir),
        from: formatName(live.name),
        to: formatName(sameId.name),
      }));
  };
  return [...lostBy(source, progress), ...lostBy(progress, source)];
}

function valuesOn(live: LiveObject, catalog: Catalog): Map<string, string> {
  return new Map(attachments(live, catalog).map(({ slot, value }) => [slot, value]));
}

function attachments(live: LiveObject, catalog: Catalog): Attachment[] {
  const { owner, comment } = live;
  // Nobody can give anything to a role of the system's, or take it away.
  const isUsers = (role: string): boolean =>
    role === 'PUBLIC' || catalog.rows.roles.some(({ id, name }) => name === role && id.startsWith('u'));
  const found: Attachment[] = [];
  const add = (
    what: Moved['what'],
    of: string,
    value: string,
    statementFor: Attachment['statementFor'],
  ): void => void found.push({ what, slot: `${what} ${of}`, value, statementFor });

  if (owner !== undefined && isUsers(owner))
    add('owner', '', owner, (holder) => `ALTER ${sqlTarget(holder)} OWNER TO ${printName([owner])}`);
  if (typeof comment === 'string')
    add('comment', '', comment, (holder) => `COMMENT ON ${sqlTarget(holder)} IS ${literal(comment)}`);
  for (const setting of catalog.attachedTo(item(live.name))) {
    if (setting.kind === 'grant' && setting.role !== owner && isUsers(setting.role)) {
      const { privilege, role } = setting;
      const grantee = role === 'PUBLIC' ? role : printName([role]);
      const value = `${privilege} to ${grantee}`;
      add(
        'grant',
        value,
        value,
        ({ name }) => `GRANT ${privilege} ON TABLE ${printName(name)} TO ${grantee}`,
      );
    } else if (setting.kind === 'column-comment') {
      const { column, text } = setting;
      add(
        'column comment',
        column,
        `${column}: ${text}`,
        ({ name }) => `COMMENT ON COLUMN ${printName([...name, column])} IS ${literal(text)}`,
      );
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
