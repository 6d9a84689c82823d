import { createHash } from 'node:crypto';

export const PROVIDER_SOURCE = 'terraform.local/headwater/materialize';

/**
 * The version that Terraform sees: that of the official provider whose resources these are, so that most
 * `version` constraints carry over. It does not follow the package's, so upgrades leave lock files alone.
 */
export const PROVIDER_VERSION = '0.11.7';

export const LAUNCHER_NAME = `terraform-provider-materialize_v${PROVIDER_VERSION}`;

/** Where an install records its own location, for projects that have no `node_modules`. Not hashed. */
export const ENTRY_FILE = '.terraform/headwater-entry';

/**
 * Lock files and saved plans hold a hash of these bytes, and Terraform rejects both if one differs.
 * So they name no machine, and changing them takes a new PROVIDER_VERSION.
 * A failure goes to stdout, whose first line is the only output that Terraform shows.
 */
export const LAUNCHER = `#!/bin/sh
# Starts the Terraform provider of the headwater package. Lock files hold this file's hash: do not edit it.
fail() {
  echo "headwater: $1"
  exit 1
}
try() {
  [ -f "$1" ] || return 0
  command -v node >/dev/null || fail "node is not on PATH. Install Node.js 20 or later."
  exec node "$1" provider serve
}

if [ -n "$HEADWATER_ENTRY" ]; then
  try "$HEADWATER_ENTRY"
  fail "HEADWATER_ENTRY is $HEADWATER_ENTRY, which is not a file. Point it at the package's dist/cli/main.js."
fi

dir=$(pwd -P)
while :; do
  try "$dir/node_modules/headwater/dist/cli/main.js"
  [ -n "$dir" ] || break
  dir=\${dir%/*}
done

[ -f ${ENTRY_FILE} ] && try "$(cat ${ENTRY_FILE})"
command -v headwater >/dev/null && exec headwater provider serve

fail "the package was not found from $(pwd). Run 'npm ci' in the project that depends on it, or put headwater on PATH."
`;

/** Terraform's `h1:` hash of a package that holds only the launcher. */
export function launcherHash(): string {
  const listing = `${createHash('sha256').update(LAUNCHER).digest('hex')}  ${LAUNCHER_NAME}\n`;
  return `h1:${createHash('sha256').update(listing).digest('base64')}`;
}
