import { Draft, type ReadFile, type Rewriting, type TableForm, Unrewritable } from '../../core/emit';
import { itemKey, type Resource, sameName } from '../../core/model';
import { hookTexts } from '../project/config';
import { findFiles } from '../project/find-files';
import type { LoadedProject } from '../project/load';
import { catalogName, labelOf, type Model } from '../project/nodes';
import { NewModels } from './new-model';
import { splitModel } from './rewrite-model';
import { commentsOnSource } from './table-hooks';

/** A project, with whole names. */
export interface DbtProject {
  readonly loaded: LoadedProject;
  readonly resources: readonly Resource[];
  readonly read: ReadFile;
}

const SOURCE_CALL = /(?<![\w.])source\(\s*(['"])([^'"\n]+)\1\s*,\s*(['"])([^'"\n]+)\3\s*\)/g;
const REF_CALL = /(?<![\w.])ref\(\s*(['"])([^'"\n]+)\1\s*\)/g;

/** Gives each export a `source_table` model, and has its readers `ref()` that. */
export function rewriteDbt(forms: readonly TableForm[], { loaded, resources, read }: DbtProject): Rewriting {
  const draft = new Draft(read);
  const additions = new NewModels(loaded);
  const models = new Map(
    loaded.graph.ofType('model').map((one) => [itemKey(catalogName(one.relation)), one]),
  );
  const heirs = new Map<string, string>();
  for (const form of forms) {
    try {
      const model = editable(models.get(itemKey(form.legacy.name)), loaded);
      const written = draft.read(model.file);
      const split = splitModel(form, model, written, additions);
      Object.assign(draft.files, split.files);
      for (const [name, label] of split.models) heirs.set(itemKey(name), label);
      draft.rewritten.push(form);
      if (split.isFrozen)
        draft.note(form, 'Jinja wrote its list of tables, and their models have the present values.');
      if (inheritsSourceComment(model, written))
        draft.note(
          form,
          'a hook from outside this file says COMMENT ON SOURCE. For a table, it must say ON TABLE.',
        );

      // Tables that it had already go on naming the source, whichever model that is now.
      for (const table of resources.filter(
        (one) => one.kind === 'export' && sameName(one.source, form.legacy.name),
      )) {
        const other = table.kind === 'export' && table.form === 'table' && models.get(itemKey(table.name));
        if (!other || other.packageName !== model.packageName) continue;
        const redirected = (call: string, quote: string, name: string): string =>
          name === model.name && name !== split.source ? `ref(${quote}${split.source}${quote})` : call;
        draft.update(other.file, draft.read(other.file).replace(REF_CALL, redirected));
      }
    } catch (error) {
      draft.skip(form, error);
    }
  }
  redirectSources(draft, loaded, heirs);
  return draft;
}

/** Such a hook is set for a folder or in a properties file, where it may serve sources too. */
function inheritsSourceComment({ config }: Model, written: string): boolean {
  return hookTexts(config['post-hook']).some((hook) => commentsOnSource(hook) && !commentsOnSource(written));
}

function editable(model: Model | undefined, { root }: LoadedProject): Model {
  if (model?.packageName !== root.name) throw new Unrewritable('it belongs to a package');
  if (model.version !== undefined) throw new Unrewritable('its model has versions');
  return model;
}

/** `heirs` has the model for each name that was no model's own. */
function redirectSources(
  draft: Draft,
  { graph, root }: LoadedProject,
  heirs: ReadonlyMap<string, string>,
): void {
  const replaced = graph.ofType('source').filter(({ relation }) => heirs.has(itemKey(catalogName(relation))));
  if (replaced.length === 0) return;
  const labels = new Map(
    replaced.map((one) => [labelOf(one), heirs.get(itemKey(catalogName(one.relation)))]),
  );
  const redirected = (call: string, quote: string, source: string, _: string, table: string): string => {
    const label = labels.get(`${source}.${table}`);
    return label === undefined ? call : `ref(${quote}${label}${quote})`;
  };
  const folders = (['model', 'macro', 'test', 'analysis', 'seed'] as const).flatMap(
    (kind) => root.settings[`${kind}-paths`],
  );
  for (const { file } of findFiles(root, folders, ['.sql', '.yml', '.yaml']))
    draft.update(file, draft.read(file).replace(SOURCE_CALL, redirected));
  for (const file of new Set(replaced.map((one) => one.place.file)))
    draft.notes.push(
      `${file}: its entries for these tables stay, with their tests and descriptions. Move those to the models when you like.`,
    );
}
