import type { TextResult } from '../../core/client/session';
import { HeadwaterError } from '../../core/errors';
import type { Address, Name } from '../../core/model';
import { splitStatements, tokenize } from '../../core/sql';

/** The server as templates see it. They cannot wait, so it answers at once. */
export interface Database {
  query(sql: string): TextResult;
  /** Says whose queries follow. As in dbt, they see no transaction or setting that another has left. */
  handTo?(owner: string): void;
}

/** The name under which an object is to be found for now, as when a deploy has staged its successor. */
export type Locate = (address: Address) => Name;

const NO_ROWS: TextResult = { columns: [], rows: [], command: 'OK', rowCount: 0 };

const READING = new Set(
  'SELECT WITH VALUES TABLE SHOW EXPLAIN SET RESET BEGIN START COMMIT ROLLBACK DECLARE FETCH CLOSE'.split(
    ' ',
  ),
);

export function verbOf(statement: string): string {
  return (
    tokenize(statement)
      .find(({ value }) => value !== '(')
      ?.value.toUpperCase() ?? ''
  );
}

/** Several statements in one text would be one transaction, in which Materialize refuses most DDL. */
export function oneAtATime(database: Database): Database {
  return {
    handTo: (owner) => database.handTo?.(owner),
    query: (sql) =>
      splitStatements(sql)
        .map((statement) => database.query(statement))
        .at(-1) ?? NO_ROWS,
  };
}

/** Passes on the statements that only read, and hands each of the others to `onWrite` unsent. */
export function divertingWrites(database: Database, onWrite: (statement: string) => void): Database {
  return oneAtATime({
    handTo: (owner) => database.handTo?.(owner),
    query: (statement) => {
      if (READING.has(verbOf(statement))) return database.query(statement);
      onWrite(statement);
      return NO_ROWS;
    },
  });
}

export function readOnly(database: Database): Database {
  return divertingWrites(database, (statement) => {
    throw new HeadwaterError(
      `a model is rendered for every plan, so its queries may only read. Move this ${verbOf(statement)} into a hook, or into a macro for run-operation`,
    );
  });
}

/** Stops a template whose queries cannot be answered yet. It is rendered again when they can. */
export class NotYet extends Error {}

export const UNREACHABLE: Database = {
  query: () => {
    throw new NotYet();
  },
};
