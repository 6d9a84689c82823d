import { isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Node, Scalar, YAMLMap } from 'yaml';
import { formatPlace, recordOf, toText, withCommas } from '../jinja';
import type { Place, Value } from '../jinja';
import { errorAt, readText } from './text';
import { resolvePlainScalar } from './yaml-scalars';
import { JINJA_HINT, ODD_SPACE, ODD_SPACE_HINT, parseYamlSyntax } from './yaml-syntax';
import type { YamlTree } from './yaml-syntax';

export interface YamlDocument {
  /** Plain data, and null for an empty file. A date is a `DateTime`, and a float such as 1.0 a `WholeFloat`. */
  readonly value: unknown;
  /** Keys that are given twice. As in dbt, the last one counts. */
  readonly warnings: readonly string[];
  /** Where the value at this path is written, or else the nearest one around it. */
  placeOf(path: readonly PropertyKey[]): Place;
  /** Likewise, but for the key in front of the value. */
  keyPlaceOf(path: readonly PropertyKey[]): Place;
}

const MAX_NESTING = 200;
/** Counted with every alias written out. */
const MAX_VALUES = 2_000_000;
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|map|seq)$/;

export function readYaml(path: string, file: string): YamlDocument {
  return parseYaml(readText(path, file), file);
}

/** Reads YAML as dbt does: `yes` is true, `y` is text, `1.10` is 1.1, and `<<` merges. */
export function parseYaml(text: string, file: string): YamlDocument {
  const tree = parseYamlSyntax(text, file);
  const builder = new Builder(tree);
  const root = builder.build(tree.document.contents, 0);
  const find = (path: readonly PropertyKey[]): Built => {
    let found = root;
    for (const step of path) {
      const child = found.children?.get(String(step));
      if (!child) break;
      found = child;
    }
    return found;
  };
  return {
    value: root.value,
    warnings: builder.warnings,
    placeOf: (path) => tree.placeAt(find(path).at),
    keyPlaceOf: (path) => tree.placeAt(find(path).keyAt ?? find(path).at),
  };
}

interface Built {
  readonly value: unknown;
  readonly at: number;
  /** How many values it holds, itself included. */
  readonly size: number;
  readonly children?: ReadonlyMap<string, Built>;
  readonly key?: Value;
  readonly keyAt?: number;
}

class Builder {
  readonly warnings: string[] = [];
  private readonly anchors = new Map<string, Built>();

  constructor(private readonly tree: YamlTree) {}

  build(node: unknown, depth: number): Built {
    if (!isNode(node)) return { value: null, at: 0, size: 1 };
    const at = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      return (
        this.anchors.get(node.source) ??
        this.fail(at, `no anchor &${node.source} comes before this alias. If it is text, put it in quotes.`)
      );
    }
    if (depth > MAX_NESTING) this.fail(at, `the file nests more than ${MAX_NESTING} levels deep`);
    if (node.tag && !STANDARD_TAG.test(node.tag))
      this.fail(at, `the tag ${node.tag} is not supported. If it is text, put it in quotes.`);
    const built = this.buildContent(node, at, depth + 1);
    if (built.size > MAX_VALUES)
      this.fail(at, `with its aliases written out, this holds more than ${withCommas(MAX_VALUES)} values`);
    if (node.anchor) this.anchors.set(node.anchor, built);
    return built;
  }

  private buildContent(node: Node, at: number, depth: number): Built {
    if (isScalar(node) && node.type === 'PLAIN' && ODD_SPACE.test(node.source ?? ''))
      this.fail(at, ODD_SPACE_HINT);
    if (isScalar(node)) return { value: scalarValue(node), at, size: 1 };
    const children = isMap(node)
      ? this.entries(node, depth)
      : new Map(
          (isSeq(node) ? node.items : []).map((item, index) => [String(index), this.build(item, depth)]),
        );
    const all = [...children.values()];
    const value = isMap(node)
      ? recordOf(new Map(all.map((child) => [child.key ?? null, child.value])))
      : all.map((child) => child.value);
    return { value, at, size: all.reduce((sum, child) => sum + child.size, 1), children };
  }

  private entries(node: YAMLMap, depth: number): Map<string, Built> {
    const merged: [string, Built][] = [];
    const own = new Map<string, Built>();
    for (const pair of node.items) {
      const key = this.build(pair.key, depth);
      if (key.children)
        this.fail(node.range?.[0] ?? key.at, node.flow ? JINJA_HINT : 'a key must be a single value');
      const item = pair.value === null ? { ...key, value: null } : this.build(pair.value, depth);
      const name = toText(key.value as Value);
      if (name === '<<') {
        const sources = Array.isArray(item.value) ? [...(item.children?.values() ?? [])].reverse() : [item];
        for (const source of sources) {
          if (!source.children || Array.isArray(source.value))
            this.fail(key.at, '<< merges a mapping, or a list of mappings');
          for (const entry of source.children) merged.push(entry);
        }
        continue;
      }
      if (own.has(name))
        this.warnings.push(
          `${formatPlace(this.tree.placeAt(key.at))}: '${name}' is given twice, and only this one counts`,
        );
      own.set(name, { ...item, key: key.value as Value, keyAt: key.at });
    }
    return merged.length === 0 ? own : new Map([...merged, ...own]);
  }

  private fail(at: number, reason: string): never {
    throw errorAt(this.tree.placeAt(at), reason);
  }
}

function scalarValue({ source = '', type, tag }: Scalar): Value {
  const isText = tag === undefined ? type !== 'PLAIN' : tag.endsWith(':str');
  return isText ? source : resolvePlainScalar(source);
}
