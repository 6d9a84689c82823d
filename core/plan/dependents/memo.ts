import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { HeadwaterError } from '../../errors';
import {
  type CatalogObject,
  formatName,
  itemKey,
  lastPart,
  type Name,
  type Setting,
  type View,
} from '../../model';
import { printName, printStatement, quoteString, tokenize } from '../../sql';
import { scratchName, scratchRole } from '../scratch';
import type { Step } from '../plan-types';
import { step } from '../steps/step';

const MEMO_FORMAT_VERSION = 1;

/** An object as it was before a run dropped it in order to create it again. */
export interface Remembered {
  readonly object: CatalogObject;
  readonly settings: readonly Setting[];
}

/** What a run writes into a view, because the next run could not tell it from the catalog if this one is killed. */
export interface Memo {
  readonly formatVersion: number;
  /** The objects whose replacement led to this. A plan for any of them finishes the job. */
  readonly causes: readonly Name[];
  /** What is dropped in order to be created again, with all that the project does not declare of it. */
  readonly entries: readonly Remembered[];
  /** The scratch names that the run uses. They were free, so what has one of them is the run's. */
  readonly names?: readonly Name[];
  /** The run is a cutover. */
  readonly isCutover?: true;
  /** The run rebuilds views as they stand, only so that a later step can rename what they read. */
  readonly freesNames?: true;
  /** How many post-hooks of the one cause have run. None is due while its name still has the id `predecessor`. */
  readonly hooks?: { readonly done: number; readonly predecessor?: string };
}

export interface LiveMemo {
  readonly view: LiveObject;
  readonly memo: Memo;
}

export function memoView(name: Name, memo: Partial<Memo>): View {
  const json = JSON.stringify({ formatVersion: MEMO_FORMAT_VERSION, causes: [], entries: [], ...memo });
  return { kind: 'view', name, columnNames: [], query: `SELECT ${quoteString(json)}` };
}

export function memoStep(view: View, reason: string, { replaces = false } = {}): Step {
  const { name, columnNames, query } = view;
  const sql = printStatement({
    type: 'create-view',
    ifExists: replaces ? 'replace' : undefined,
    name,
    columnNames,
    query,
  });
  return step(replaces ? 'alter' : 'create', view, [sql], { kind: 'memo', reason });
}

export function dropMemo(name: Name): Step {
  return {
    action: 'drop',
    kind: 'memo',
    name: formatName(name),
    sql: [`DROP VIEW ${printName(name)}`],
    hazards: [],
  };
}

/** Hands out names for the memos of one plan. */
export class MemoNames {
  readonly #given = new Set<string>();

  constructor(private readonly catalog: Catalog) {}

  /** Beside `near`, or in the schema `home`. */
  next(near: Name, role: 'memo' | 'hooks', home?: Name): Name {
    const isTaken = (name: Name): boolean =>
      this.#given.has(itemKey(name)) || this.catalog.item(name) !== undefined;
    const name = scratchName(home ? [...home, lastPart(near)] : near, role, isTaken);
    this.#given.add(itemKey(name));
    return name;
  }
}

/** Only our own role's memos count: anyone else's would have us run their SQL. */
export function readMemos(objects: readonly LiveObject[], role: string): LiveMemo[] {
  return objects.flatMap((view) => {
    const isNamedSo = ['memo', 'hooks'].includes(scratchRole(view.name) ?? '');
    const memo = isNamedSo && view.kind === 'view' && view.owner === role ? parseMemo(view.query) : undefined;
    if (memo?.formatVersion === undefined) return [];
    if (memo.formatVersion === MEMO_FORMAT_VERSION) return [{ view, memo: memo as Memo }];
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
