import type { ColumnComment, UserType } from '../../../core/model/resources';
import { type Option, parseDataType, printDataType } from '../../../core/sql';
import { resource } from '../define';
import { block, computed, flag, identifier, repeated, text, withDefault } from '../fields';
import { COMMENTED, ITEM, item, itemAttributes, nameOf } from '../names';
import { STORAGE, attributesOf, findOption, optionsOf, textOf } from '../options';
import { exactlyOne } from '../rules';

const dataType = (description: string): ReturnType<typeof identifier> =>
  identifier(`${description}, as in SQL.`);

const column = block('A column, in order.', {
  name: identifier('The name.'),
  type: dataType('The type'),
  nullable: withDefault(
    flag('True makes the column `NOT NULL`. The official provider has it this way round.'),
    false,
  ),
  default: withDefault(text('Its default, as a SQL expression.'), 'NULL'),
  ...COMMENTED,
});

export const table = resource({
  type: 'table',
  kind: 'table',
  summary: 'A table that clients write to. Changing its columns loses its rows, and needs consent.',
  attributes: { ...ITEM, column: repeated(column, { minItems: 1 }), ...STORAGE },
  toModel: (attributes) => [
    {
      kind: 'table',
      ...item(attributes),
      columns: attributes.column.map((entry) => ({
        name: entry.name,
        dataType: parseDataType(entry.type),
        notNull: entry.nullable,
        default: /^(null)?$/i.test(entry.default) ? undefined : entry.default,
      })),
      withOptions: optionsOf(STORAGE, attributes),
    },
    ...attributes.column.flatMap(({ name, comment }): ColumnComment[] =>
      comment ? [{ kind: 'column-comment', on: nameOf(attributes), column: name, text: comment }] : [],
    ),
  ],
  fromModel: (live, parts) => ({
    ...itemAttributes(live),
    ...attributesOf(STORAGE, live.withOptions),
    column: live.columns.map((entry) => ({
      name: entry.name,
      type: printDataType(entry.dataType),
      nullable: entry.notNull,
      default: entry.default,
      comment: parts
        .filter((part) => part.kind === 'column-comment')
        .find((part) => part.column === entry.name)?.text,
    })),
  }),
});

const typeOption = (name: string, written: string): Option => ({
  name,
  value: { type: 'data-type', dataType: parseDataType(written) },
});

function typeIn({ options }: UserType, name: string): string {
  const value = findOption(options, name);
  return value?.type === 'data-type' ? printDataType(value.dataType) : (textOf(value) ?? '');
}

export const userType = resource({
  type: 'type',
  kind: 'type',
  summary: 'A named list, map or row type.',
  attributes: {
    ...ITEM,
    list_properties: block('Makes it a list.', {
      element_type: dataType('The type of its elements'),
    }).optional(),
    map_properties: block('Makes it a map.', {
      key_type: dataType('The type of its keys'),
      value_type: dataType('The type of its values'),
    }).optional(),
    row_properties: repeated(
      block('A field of a row type, in order.', {
        field_name: identifier('The name.'),
        field_type: dataType('The type'),
      }),
    ).optional(),
    category: computed(text('`list`, `map` or `composite`.')),
  },
  rules: [exactlyOne('list_properties', 'map_properties', 'row_properties')],
  toModel: ({ list_properties: list, map_properties: map, row_properties: row = [], ...attributes }) => ({
    kind: 'type',
    ...item(attributes),
    category: list ? 'list' : map ? 'map' : 'row',
    options: [
      ...(list ? [typeOption('ELEMENT TYPE', list.element_type)] : []),
      ...(map ? [typeOption('KEY TYPE', map.key_type), typeOption('VALUE TYPE', map.value_type)] : []),
    ],
    fields: row.map(({ field_name, field_type }) => ({
      name: field_name,
      dataType: parseDataType(field_type),
    })),
  }),
  fromModel: (live) => ({
    ...itemAttributes(live),
    category: live.category === 'row' ? 'composite' : live.category,
    list_properties: live.category === 'list' ? { element_type: typeIn(live, 'ELEMENT TYPE') } : undefined,
    map_properties:
      live.category === 'map'
        ? { key_type: typeIn(live, 'KEY TYPE'), value_type: typeIn(live, 'VALUE TYPE') }
        : undefined,
    row_properties: live.fields.map((field) => ({
      field_name: field.name,
      field_type: printDataType(field.dataType),
    })),
  }),
});
