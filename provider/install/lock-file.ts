import { launcherHash, PROVIDER_SOURCE, PROVIDER_VERSION } from './launcher';

/** An entry of `required_providers`. */
export interface RequiredProvider {
  readonly source?: string;
  readonly version?: string;
}

const MARK = '/* headwater:';
const PLACEHOLDERS = /\n?\/\* headwater:[^]*?\*\/\n/g;
const ENTRY = /^provider "([^"]+)" \{\r?\n[^]*?^\}\r?\n?/gm;
const EXACT = /^=?\s*(\d+\.\d+\.\d+)$/;

/**
 * A stack's lock file, such that cdktf has no reason to run `terraform providers lock`. That command ignores
 * `terraform.d/plugins` and asks a registry for our provider, so it always fails. cdktf runs it whenever it
 * finds a required provider unlisted, and it looks line by line, into comments too. So we lock our provider,
 * and list the unlocked ones in a comment: `init` then selects, verifies and locks them as it always does.
 */
export function lockFileForCdktf(existing: string, required: readonly RequiredProvider[]): string {
  const wanted = new Map(
    required.flatMap(({ source, version }) => (source ? [[wholeSource(source), version] as const] : [])),
  );
  wanted.delete(PROVIDER_SOURCE);

  const listed = new Set<string>();
  const kept = existing.replace(PLACEHOLDERS, '').replace(ENTRY, (entry, source: string) => {
    if (source === PROVIDER_SOURCE || isOutdated(entry, wanted.get(source))) return '';
    if (/^\s*constraints\s*=/m.test(entry)) listed.add(source);
    return entry;
  });

  const unlisted = [...wanted.keys()].filter((source) => !listed.has(source));
  const sections = [kept.trim().replace(/\n{3,}/g, '\n\n'), ownEntry(), placeholders(unlisted)];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

/** As cdktf spells it, which knows only Terraform's registry, even under OpenTofu. */
function wholeSource(source: string): string {
  const parts = source.split('/');
  return [...['registry.terraform.io', 'hashicorp'].slice(0, 3 - parts.length), ...parts].join('/');
}

/** Locked at another version than the one that the stack now asks for, where cdktf would upgrade it anyway. */
function isOutdated(entry: string, constraint = ''): boolean {
  const exact = EXACT.exec(constraint)?.[1];
  return exact !== undefined && /^\s*version\s*=\s*"([^"]*)"/m.exec(entry)?.[1] !== exact;
}

function ownEntry(): string {
  return [
    `provider "${PROVIDER_SOURCE}" {`,
    `  version     = "${PROVIDER_VERSION}"`,
    `  constraints = "${PROVIDER_VERSION}"`,
    '  hashes = [',
    `    "${launcherHash()}",`,
    '  ]',
    '}',
  ].join('\n');
}

function placeholders(sources: readonly string[]): string {
  if (sources.length === 0) return '';
  return [
    `${MARK} init locks these. They are listed so that cdktf does not ask a registry for a local provider.`,
    ...sources.map((source) => `provider "${source}" {\n  constraints = ">= 0"\n}`),
    '*/',
  ].join('\n');
}
