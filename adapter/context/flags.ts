import type { Invocation } from '../invocation';
import { fromPlain, namespaceOf } from '../jinja';
import type { Value } from '../jinja';

const SHOWN =
  `cache_selected_only debug empty fail_fast full_refresh indirect_selection introspect invocation_command
  log_cache_events log_format log_path no_print partial_parse printer_width profiles_dir quiet send_anonymous_usage_stats
  static_parser store_failures target_path use_colors use_experimental_parser version_check warn_error warn_error_options
  which write_json`.split(/\s+/);

/** `flags`: those of the invocation's arguments that dbt shows there, in capitals. */
export function flagsOf({ args }: Invocation): Value {
  return namespaceOf(
    'flags',
    Object.fromEntries(SHOWN.map((name) => [name.toUpperCase(), fromPlain(args[name])])),
  );
}
