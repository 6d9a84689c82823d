import type { Format, Formats, ItemName, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { commentOn } from '../catalog/comments';
import { referencesOf } from '../catalog/definition';
import { byId } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { qualifiedName, storedName } from '../catalog/names';
import { textOption } from '../catalog/options';

/**
 * A new sink's formats, with a `DOC ON` option for each comment on its input and on what that names.
 * They are written once: the sink depends on those items from then on, even after `SET FROM`.
 */
export function withAvroDocs(catalog: Catalog, input: ItemEntry, { key, value }: Formats): Formats {
  const named = referencesOf(input).map((id) => catalog.get('item', id));
  const documented = (format: Format, side: string): Format => {
    if (format.type !== 'avro') return format;
    const { options } = format.registry;
    const added = [...named.sort(byId), input]
      .flatMap((item) => docsOn(catalog, item, side))
      .filter((doc) => !options.some((written) => describesSame(written, doc)));
    return { ...format, registry: { ...format.registry, options: [...options, ...added] } };
  };
  return key
    ? { key: documented(key, 'KEY '), value: documented(value, 'VALUE ') }
    : { value: documented(value, '') };
}

function docsOn(catalog: Catalog, item: ItemEntry, side: string): Option[] {
  // The server leaves out the id of a type.
  const name: ItemName =
    item.type === 'type' ? { type: 'item', parts: qualifiedName(catalog, item) } : storedName(catalog, item);
  return [undefined, ...item.columns].flatMap((column, position) => {
    const text = commentOn(catalog, item, column && position);
    if (text === undefined) return [];
    return {
      ...textOption(`${side}DOC ON ${column ? 'COLUMN' : 'TYPE'}`, text),
      on: { item: name, column: column?.name },
    };
  });
}

function describesSame(...options: [Option, Option]): boolean {
  const [one, other] = options.map(({ name, on }) => JSON.stringify([name, on?.item.parts, on?.column]));
  return one === other;
}
