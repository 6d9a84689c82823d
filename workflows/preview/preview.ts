import { type CaptureOptions, obtainCapture } from '../clone/clone';
import { openProject, projectKind, type ProjectOptions } from '../project/project';
import { compareDumps } from './compare/compare';
import { gatherFindings, verdictOf } from './findings';
import { lineageOf } from './lineage';
import { rehearse } from './rehearsal';
import { type MigrationReport, REPORT_FORMAT_VERSION } from './report';
import { reportLimits, reportSources } from './sources';

export interface PreviewOptions extends CaptureOptions, ProjectOptions {
  readonly signal?: AbortSignal;
  /** Called once the target has been read, before the clone is made. */
  readonly onCaptured?: () => void;
}

/** What the server's migration will do. The target is only read, and once. A project is optional. */
export async function previewMigration(options: PreviewOptions): Promise<MigrationReport> {
  const { projectDir } = options;
  const project = projectKind(projectDir) && (await openProject(options));
  const capture = await obtainCapture(options, project?.settings ?? { projectDir });
  options.onCaptured?.();
  const rehearsal = await rehearse(capture, project, options.signal);
  const { whole, before, after, refusals } = rehearsal;

  const sources = reportSources(rehearsal, capture);
  const facts = {
    limits: reportLimits(whole, sources, capture),
    sources,
    relations: refusals.length > 0 ? [] : compareDumps(before, after),
  };
  const findings = gatherFindings(rehearsal, facts);
  const forcesTables = ['on', 'true'].includes(capture.parameters.force_source_table_syntax ?? '');
  return {
    formatVersion: REPORT_FORMAT_VERSION,
    server: { ...capture.server, capturedAt: capture.capturedAt, forcesTables },
    verdict: verdictOf(findings, facts),
    findings,
    ...facts,
    project: rehearsal.project,
    opaque: rehearsal.opaque,
    lineage: { before: lineageOf(whole), after: refusals.length > 0 ? [] : lineageOf(after.catalog) },
  };
}
