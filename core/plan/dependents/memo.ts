import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { HeadwaterError } from '../../errors';
import { type CatalogObject, formatName, type Name, type Setting, type View } from '../../model';
import { quoteString, tokenize } from '../../sql';
import { scratchName, scratchRole } from '../scratch';

const MEMO_FORMAT_VERSION = 1;

/** An object as it was before a run dropped it in order to create it again. */
export interface Remembered {
  readonly object: CatalogObject;
  readonly settings: readonly Setting[];
}

/**
 * What the project does not declare exists only in the catalog. So before such a thing is dropped to be created
 * again, it is written into a view, where the next run finds it if this one is killed in between.
 */
export interface Memo {
  readonly formatVersion: number;
  /** The objects whose replacement led to this. A plan for any of them finishes the job. */
  readonly causes: readonly Name[];
  readonly entries: readonly Remembered[];
}

export function memoView(near: Name, memo: Omit<Memo, 'formatVersion'>, catalog: Catalog): View {
  const json = JSON.stringify({ formatVersion: MEMO_FORMAT_VERSION, ...memo });
  const name = scratchName(near, 'memo', (candidate) => catalog.item(candidate) !== undefined);
  return { kind: 'view', name, columnNames: [], query: `SELECT ${quoteString(json)}` };
}

/** Only our own role's memos count: anyone else's would have us run their SQL. */
export function readMemos(objects: readonly LiveObject[], role: string): { view: LiveObject; memo: Memo }[] {
  return objects.flatMap((view) => {
    if (view.kind !== 'view' || scratchRole(view.name) !== 'memo' || view.owner !== role) return [];
    const memo = parseMemo(view.query);
    if (memo?.formatVersion === MEMO_FORMAT_VERSION) return [{ view, memo: memo as Memo }];
    throw new HeadwaterError(
      `${formatName(view.name)} records an unfinished run in a format that this version cannot read. ` +
        'Finish the run with the version that began it, or drop the view.',
    );
  });
}

/** The JSON that a view selects. Its format version is for the caller to check. */
export function parseMemo(query: string): { readonly formatVersion?: number } | undefined {
  const literal = tokenize(query).find(({ kind }) => kind === 'string');
  try {
    return JSON.parse(literal?.value ?? '') as { formatVersion?: number };
  } catch {
    return undefined;
  }
}
