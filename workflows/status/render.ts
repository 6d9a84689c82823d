import { createColors } from 'picocolors';
import type { Drift } from './drift';
import type { Health, State } from '../../core/health/health';
import type { SourceStatus, Status } from './status';

type Colors = ReturnType<typeof createColors>;

const STATE_COLORS: Readonly<Record<State, 'green' | 'cyan' | 'yellow' | 'red'>> = {
  running: 'green',
  snapshotting: 'cyan',
  starting: 'cyan',
  paused: 'yellow',
  stalled: 'yellow',
  broken: 'red',
};

const DRIFT_WORDS: Readonly<Record<Drift['drift'], string>> = {
  missing: 'is declared, but not on the server',
  differs: 'differs from the project',
  stray: 'is not declared',
};

interface Row extends Health {
  readonly label: string;
  readonly form: string;
  readonly advice?: string;
  readonly warning?: string;
}

export function renderStatus({ sources, drift }: Status, color: boolean): string {
  const colors = createColors(color);
  const blocks = [
    sources.length === 0 ? 'The server has no sources.' : renderRows(sources.flatMap(rowsOf), colors),
    ...(drift ? [renderDrift(drift, colors)] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function rowsOf(source: SourceStatus): Row[] {
  const { name, connector, syntax, exports } = source;
  return [
    { ...source, label: name, form: syntax === 'legacy' ? `${connector}, old syntax` : connector },
    ...exports.map((each) => ({
      ...each,
      label: `  ${each.name}`,
      form: each.readOnly ? `${each.form}, read-only` : each.form,
      error: each.error === source.error ? undefined : each.error,
    })),
  ];
}

function renderRows(rows: readonly Row[], colors: Colors): string {
  const widthOf = (heading: string, textOf: (row: Row) => string): number =>
    rows.reduce((widest, row) => Math.max(widest, textOf(row).length), heading.length) + 2;
  const name = widthOf('NAME', ({ label }) => label);
  const form = widthOf('FORM', (row) => row.form);
  const state = widthOf('HEALTH', describeState);
  const below = (text: string | undefined): string[] =>
    text === undefined ? [] : [text.replace(/^/gm, '      ')];
  return [
    colors.dim(`${'NAME'.padEnd(name)}${'FORM'.padEnd(form)}${'HEALTH'.padEnd(state)}LAG`),
    ...rows.flatMap((row) => [
      row.label.padEnd(name) +
        row.form.padEnd(form) +
        colors[STATE_COLORS[row.state]](describeState(row).padEnd(state)) +
        describeLag(row.lagSeconds),
      ...below(row.error).map(colors.red),
      ...below(row.advice),
      ...below(row.warning).map(colors.yellow),
    ]),
  ].join('\n');
}

function describeState({ state, snapshot }: Health): string {
  if (!snapshot || snapshot.known === 0) return state;
  const { staged, known } = snapshot;
  return `${state} ${Math.floor((100 * staged) / known)}% of ${known.toLocaleString('en-US')} rows`;
}

function describeLag(seconds: number | undefined): string {
  if (seconds === undefined) return '-';
  if (seconds < 120) return `${seconds}s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)}m` : `${Math.floor(seconds / 3600)}h`;
}

function renderDrift(drift: readonly Drift[], colors: Colors): string {
  if (drift.length === 0) return 'The server matches the project.';
  const lines = drift.map(({ name, drift: how, differences }) => {
    const properties = differences.map(({ property }) => property).join(', ');
    return `  ${name} ${DRIFT_WORDS[how]}${properties && `: ${properties}`}`;
  });
  return [`${colors.bold('Drift')}; \`headwater plan\` has the details:`, ...lines].join('\n');
}
