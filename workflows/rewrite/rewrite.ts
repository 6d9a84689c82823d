import { resolve } from 'node:path';
import { type Catalog, formatName, HeadwaterError, planLive, readCatalog, type Session } from '../../core';
import { readsOf, type Rewriting, type TableForm, tableForms } from '../../core/emit';
import { hasSingleOutput, isObject, type Resource, sameName, sameReference } from '../../core/model';
import type { Step } from '../../core/plan/plan-types';
import { didYouMean } from '../../core/suggest';
import { nameInFlag } from '../import/import';
import { type Connected, type PlanOptions, withProject } from '../plan/plan';
import { openProject, projectKind } from '../project/project';
import { ProjectFiles } from './files';

export interface RewriteOptions extends PlanOptions {
  /** As in SQL. With none, every legacy source. */
  readonly sources?: readonly string[];
  readonly write?: boolean;
  /** For cdktf: a file with the state, where the stack's backend is remote. */
  readonly terraformState?: string;
}

export interface Rewritten {
  readonly sources: readonly string[];
  readonly files: readonly string[];
  readonly diff: string;
  /** For cdktf: the constructs to use. */
  readonly code?: string;
  readonly written: boolean;
  readonly notes: readonly string[];
}

/** Restates a project's legacy sources in the table form. It sends no DDL. */
export function rewriteProject(options: RewriteOptions): Promise<Rewritten> {
  if (options.write && projectKind(options.projectDir) === 'cdktf')
    throw new HeadwaterError(
      '--write cannot edit a program. Without it, this prints the constructs to put there.',
    );
  return withProject(options, async (connected) => {
    const { session, declared, scope } = connected;
    const catalog = await readCatalog(session);
    const { forms, resources, ...found } = tableForms(declared.project, catalog);
    const files = new ProjectFiles(resolve(options.projectDir));
    const rewriting = await rewrite(
      chosen(forms, options.sources ?? []),
      resources,
      catalog,
      files,
      connected,
      options,
    );
    const notes = [
      ...found.notes,
      ...rewriting.notes,
      ...progressNotes(rewriting.rewritten, resources, connected),
    ];
    const paths = Object.keys(rewriting.files).sort();
    const written = options.write === true && paths.length > 0;
    if (written) {
      const { plan } = await planLive(session, declared.project, scope, { check: false });
      const restore = files.write(rewriting.files);
      try {
        notes.push(...(await verify(options, session, plan.steps, rewriting.rewritten)));
      } catch (error) {
        restore();
        if (!(error instanceof HeadwaterError)) throw error;
        throw new HeadwaterError(
          `The files are as they were, since the rewritten project does not mean the same:\n${error.message}\n` +
            'Without --write this prints the diff, to apply and correct by hand.',
        );
      }
    }
    const sources = rewriting.rewritten.map(({ legacy }) => formatName(legacy.name));
    return { sources, files: paths, diff: files.diff(rewriting.files), code: rewriting.code, written, notes };
  });
}

function chosen(forms: readonly TableForm[], written: readonly string[]): readonly TableForm[] {
  const wanted = written.flatMap((text) => {
    const name = nameInFlag('SOURCE', text);
    const matching = forms.filter(({ legacy }) => sameReference(legacy.name, name));
    if (matching.length > 0) return matching;
    const names = forms.map(({ legacy }) => formatName(legacy.name.slice(-name.length)));
    throw new HeadwaterError(
      `The project has no legacy source ${text} to rewrite.${didYouMean(text, names)}`,
    );
  });
  return written.length > 0 ? [...new Set(wanted)] : forms;
}

async function rewrite(
  forms: readonly TableForm[],
  resources: readonly Resource[],
  catalog: Catalog,
  { read }: ProjectFiles,
  { opened }: Connected,
  options: RewriteOptions,
): Promise<Rewriting> {
  if (opened.kind === 'dbt') {
    const [{ rewriteDbt }, { Workspace }] = [
      await import('../../adapter/emit/index.js'),
      await import('../dbt/workspace.js'),
    ];
    // Opening the project has said all that there is to say.
    const { project: loaded } = new Workspace('run', options, {
      info: () => undefined,
      warn: () => undefined,
    });
    return rewriteDbt(forms, { loaded, resources, read });
  }
  const { rewriteCdktf, rewriteHcl } = await import('../../provider/emit/index.js');
  if (opened.kind === 'hcl')
    return rewriteHcl(forms, { dir: resolve(options.projectDir), resources, catalog, read });

  const { readState } = await import('../../provider/stack/state.js');
  const { terraformState: file } = options;
  const state = file === undefined ? opened.stack?.state : readState(file);
  if (file !== undefined && !state)
    throw new HeadwaterError(`--terraform-state: ${file} is missing or empty.`);
  const unseen =
    'The state is remote, so `movedFrom` is not filled in. Save it with `terraform state pull`, and give --terraform-state.';
  const rewriting = rewriteCdktf(forms, opened.stack?.settings.database ?? 'materialize', state);
  return { ...rewriting, notes: !state && opened.hasTerraformState && forms.length > 0 ? [unseen] : [] };
}

/** A source that is built in the table form has no progress collection beside it. */
function progressNotes(
  forms: readonly TableForm[],
  resources: readonly Resource[],
  { opened }: Connected,
): string[] {
  const advice = opened.kind === 'dbt' ? 'Unless it does so through source(), have' : 'Have';
  return forms
    .filter(({ source }) => !hasSingleOutput(source.ingestion))
    .flatMap(({ source, progress }) =>
      resources
        .filter(isObject)
        .filter((reader) => readsOf(reader).some((name) => sameName(name, progress)))
        .map(
          ({ origin, name }) =>
            `${origin ?? formatName(name)}: it reads ${formatName(progress)}, which a new environment will not have. ${advice} it read ${formatName(source.name)}, which has the same rows.`,
        ),
    );
}

/** Plans the project as it is now. The rewrite must have added nothing to the plan, but what hooks grant to new models. */
async function verify(
  options: RewriteOptions,
  session: Session,
  before: readonly Step[],
  forms: readonly TableForm[],
): Promise<string[]> {
  const { project, scope } = await (await openProject(options)).declare(session, []);
  const { plan } = await planLive(session, project, scope, { check: false });
  const unbuilt = forms.filter(({ isLive }) => !isLive).flatMap(({ source, tables }) => [source, ...tables]);
  const expected = new Set([
    ...before.map(({ name }) => name),
    ...unbuilt.map(({ name }) => formatName(name)),
  ]);
  const added = plan.steps.filter(({ name }) => !expected.has(name));
  const harmful = added.filter(
    ({ sql }) => sql.length === 0 || !sql.every((one) => /^(GRANT|COMMENT) /.test(one)),
  );
  if (harmful.length > 0)
    throw new HeadwaterError(
      harmful.map(({ action, kind, name }) => `  It would ${action} ${kind} ${name}.`).join('\n'),
    );
  return added.flatMap(({ sql }) =>
    sql.map((one) => `A hook of the project now reaches a new model, so the next run sends: ${one}`),
  );
}
