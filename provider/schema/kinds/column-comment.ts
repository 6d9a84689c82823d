import { resource } from '../define';
import { identifier, text } from '../fields';

export const columnComment = resource({
  type: 'column_comment',
  kind: 'column-comment',
  summary: 'The comment on one column of a view, a source or a source table.',
  attributes: {
    database_name: identifier('The database.'),
    schema_name: identifier('The schema.'),
    relation_name: identifier('The relation that has the column.'),
    column_name: identifier('The column.'),
    comment: text('The comment.').min(1),
  },
  toModel: ({ database_name, schema_name, relation_name, column_name, comment }) => ({
    kind: 'column-comment',
    on: [database_name, schema_name, relation_name],
    column: column_name,
    text: comment,
  }),
  fromModel: ({ on: [database_name, schema_name, relation_name], column, text: comment }) => ({
    database_name,
    schema_name,
    relation_name,
    column_name: column,
    comment,
  }),
});
