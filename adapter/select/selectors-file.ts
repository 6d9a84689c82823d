import { messageOf } from '../../core/errors';
import { errorAt } from '../files';
import type { YamlDocument } from '../files';
import { INDIRECT_SELECTIONS, parseCriterion } from './syntax';
import type { Spec } from './syntax';

export interface Selectors {
  readonly byName: ReadonlyMap<string, Spec>;
  /** The one that applies when nothing is selected or excluded. */
  readonly defaultName: string | undefined;
}

type Path = readonly PropertyKey[];
type Mapping = Readonly<Record<string, unknown>>;
type Document = Pick<YamlDocument, 'value' | 'placeOf'>;

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads selectors.yml, whose Jinja has been rendered. */
export function parseSelectors(document: Document): Selectors {
  return new SelectorsParser(document).parse();
}

class SelectorsParser {
  private readonly byName = new Map<string, Spec>();

  constructor(private readonly document: Document) {}

  parse(): Selectors {
    const { value } = this.document;
    let defaultName: string | undefined;
    for (const [entry, path] of this.list(isMapping(value) ? value.selectors : (value ?? []), [
      'selectors',
    ])) {
      if (!isMapping(entry) || typeof entry.name !== 'string')
        this.fail(path, "a selector needs a 'name' and a 'definition'");
      if (this.byName.has(entry.name)) this.fail(path, `two selectors are named '${entry.name}'`);
      this.byName.set(entry.name, this.definition(entry.definition, [...path, 'definition']));
      const isDefault = entry.default ?? false;
      if (typeof isDefault !== 'boolean')
        this.fail([...path, 'default'], "'default' must be true or false. After Jinja, add '| as_bool'.");
      if (isDefault && defaultName !== undefined)
        this.fail([...path, 'default'], `'${defaultName}' is the default selector already`);
      if (isDefault) defaultName = entry.name;
    }
    return { byName: this.byName, defaultName };
  }

  private definition(value: unknown, path: Path): Spec {
    if (typeof value === 'string') {
      try {
        return parseCriterion(value);
      } catch (error) {
        this.fail(path, messageOf(error));
      }
    }
    if (!isMapping(value))
      this.fail(
        path,
        "expected a selection, or a mapping with 'method' and 'value', 'union' or 'intersection'",
      );
    const kind = (['union', 'intersection'] as const).find((key) => key in value);
    if (kind === undefined) return this.without(this.criterion(value, path), [[value, path]]);
    if (Object.keys(value).length > 1)
      this.fail(path, `'${kind}' must stand alone. Put 'exclude' inside its list.`);
    const items = this.list(value[kind], [...path, kind]);
    const isExclusion = ([item]: readonly [unknown, Path]): boolean => isMapping(item) && 'exclude' in item;
    const parts = items.filter((item) => !isExclusion(item)).map(([item, at]) => this.definition(item, at));
    return this.without({ kind, parts }, items.filter(isExclusion));
  }

  /** `spec` less what the `exclude` lists of these mappings select. */
  private without(spec: Spec, holders: readonly (readonly [unknown, Path])[]): Spec {
    const excluded = holders.flatMap(([holder, path]) =>
      isMapping(holder) && 'exclude' in holder ? this.list(holder.exclude, [...path, 'exclude']) : [],
    );
    return {
      kind: 'difference',
      parts: [spec, ...excluded.map(([item, path]) => this.definition(item, path))],
    };
  }

  private criterion(mapping: Mapping, path: Path): Spec {
    const entries = Object.entries(mapping);
    const [method, value] = entries.length === 1 ? (entries[0] ?? []) : [mapping.method, mapping.value];
    if (typeof method !== 'string' || !['string', 'number', 'boolean'].includes(typeof value)) {
      this.fail(path, "expected a 'method' and a 'value'");
    }
    if (method === 'selector')
      return (
        this.byName.get(String(value)) ??
        this.fail(path, `no selector named '${String(value)}' comes before this one`)
      );
    const depth = (key: string): number => {
      const generations = Number(mapping[`${key}_depth`] ?? Infinity);
      if (!(generations >= 0)) this.fail([...path, `${key}_depth`], `'${key}_depth' must be a number`);
      return mapping[key] ? generations : 0;
    };
    const indirect = INDIRECT_SELECTIONS.find((mode) => mode === mapping.indirect_selection);
    if ('indirect_selection' in mapping && !indirect) {
      this.fail(
        [...path, 'indirect_selection'],
        `'indirect_selection' must be one of ${INDIRECT_SELECTIONS.join(', ')}`,
      );
    }
    const childrensParents = Boolean(mapping.childrens_parents);
    return {
      kind: 'criterion',
      method,
      value: String(value),
      parents: depth('parents'),
      children: depth('children'),
      childrensParents,
      indirect,
    };
  }

  private list(value: unknown, path: Path): (readonly [unknown, Path])[] {
    if (!Array.isArray(value)) this.fail(path, `'${String(path.at(-1))}' must be a list`);
    return value.map((item: unknown, index) => [item, [...path, index]]);
  }

  private fail(path: Path, reason: string): never {
    throw errorAt(this.document.placeOf(path), reason);
  }
}
