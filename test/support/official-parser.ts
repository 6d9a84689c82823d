import { readFileSync } from 'node:fs';

// The package's entry point imports its WASM as a module, which Node 20 cannot do.
import * as glue from '@materializeinc/sql-parser/mz_sql_parser_wasm_bg.js';

const wasm = new WebAssembly.Module(
  readFileSync(require.resolve('@materializeinc/sql-parser/mz_sql_parser_wasm_bg.wasm')),
);

function instantiate() {
  const { exports } = new WebAssembly.Instance(wasm, { './mz_sql_parser_wasm_bg.js': glue });
  glue.__wbg_set_wasm(exports);
  exports.__wbindgen_start?.();
}

instantiate();

/** A client sends the same long catalog queries again and again. */
const verdicts = new Map<string, string | undefined>();

/** Why Materialize's own parser refuses this SQL, if it does. */
export function officialParserError(sql: string): string | undefined {
  // The package is older than these options, so one that it knows stands in for them.
  const known = sql.replace(/EXCLUDE (ALL )?CONSTRAINTS/g, 'DETAILS');
  if (!verdicts.has(known)) verdicts.set(known, glue.parse(known).error?.message);
  return verdicts.get(known);
}

/** A query as Materialize's own printer spells it. The package prints nothing but `SUBSCRIBE`, hence the wrapper. */
export function officialSpelling(query: string): string {
  return glue
    .inject_progress(`SUBSCRIBE (${query}\n)`)
    .slice('SUBSCRIBE ('.length, -') WITH (PROGRESS)'.length);
}
