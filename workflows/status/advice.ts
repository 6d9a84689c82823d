import { consentFlags, shellWord } from '../../core/plan/checks/consent';
import { formatName, type Name } from '../../core/model';
import type { Health } from '../../core/health/health';

/** What to do about a source, or about an export that is worse off than its source. */
export function adviceFor(
  { state }: Health,
  { name, holds }: { readonly name: Name; readonly holds: 'source' | 'export' },
  cluster: string | undefined,
): string | undefined {
  if (state === 'paused')
    return `Cluster ${formatName([cluster ?? ''])} has no replica. Give it one, and ingestion goes on where it stopped.`;
  if (state === 'stalled')
    return 'The server keeps trying. Mend the upstream or the connection, and it goes on where it stopped; nothing needs replacing.';
  if (state !== 'broken') return undefined;

  const object = formatName(name);
  const replace = `headwater apply --replace ${shellWord(object)}`;
  return holds === 'source'
    ? `It cannot resume. Mend the upstream, then build it again with its tables; the refusal lists the consent to add:\n${replace}`
    : `It cannot resume, but its source and the other tables are sound, whatever the error says. Build it again:\n${replace} ${consentFlags([{ type: 'drops-data', object }])}`;
}
