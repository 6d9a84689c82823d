import { z } from 'zod';
import type { Environment } from '../context/environment';
import { bootContext } from '../context/settings';
import type { Invocation } from '../invocation';
import { installedPackages } from '../packages/installed';
import { Problems, startOf } from '../problems';
import { checkGraph } from './checks';
import { isRecord } from './config';
import { packageRenderer } from './dependencies';
import { findFiles } from './find-files';
import { Graph } from './graph';
import { loadDocs, loadMacros } from './macros';
import type { DocsBlock } from './macros';
import { loadModels } from './models';
import { Namer } from './naming';
import type { Node } from './nodes';
import {
  loadAnalyses,
  loadExposure,
  loadOperations,
  loadSeeds,
  loadSingularTests,
  loadSnapshots,
} from './other-nodes';
import type { Loader } from './parse-node';
import { readProfile } from './profile';
import type { Profile, ProfileChoice } from './profile';
import { findProjectDir, packageOf, readProjectFile, warnOfOldKeys } from './project-file';
import type { Package } from './project-file';
import { readProperties } from './properties';
import type { Entry, Properties } from './properties';
import type { GroupProperties, MacroProperties } from './property-schemas';
import { loadSemanticLayer } from './semantic/load';
import { withOverrides } from './source-overrides';
import { loadSource } from './sources';
import { loadUnitTests } from './unit-tests';
import { check, mapping, renderYaml, within } from './yaml-file';

export interface ProjectChoice extends ProfileChoice {
  readonly projectDir?: string;
}

/** A dbt project, read as far as that is possible without a database. */
export interface LoadedProject extends Environment {
  readonly graph: Graph;
  readonly namer: Namer;
  readonly docs: ReadonlyMap<string, DocsBlock>;
  readonly groups: readonly Entry<GroupProperties>[];
  readonly macroProperties: readonly Entry<MacroProperties>[];
  /** Nothing may run while this holds errors. */
  readonly problems: Problems;
}

/** dbt_project.yml and the profile, on which all the rest depends. */
export function loadSettings(
  choice: ProjectChoice,
  invocation: Invocation,
): { root: Package; profile: Profile } {
  const dir = findProjectDir(choice.projectDir);
  const written = readProjectFile(dir);
  for (const warning of written.warnings) invocation.reporter.warn(warning);
  const named = within(written, ['profile'], isRecord(written.value) ? written.value.profile : undefined);
  const name = choice.profile ?? check(z.string(), renderYaml(named, bootContext(invocation)), 'profile');
  const profile = readProfile(dir, name, choice, bootContext(invocation, { secrets: true }));
  for (const warning of profile.warnings) invocation.reporter.warn(warning);
  return { root: packageOf(dir, dir, written, bootContext(invocation, { profile })), profile };
}

/** Of dbt_project.yml, only the name and the folders, which need no profile. */
export function loadFolders(projectDir: string | undefined, invocation: Invocation): Package {
  const dir = findProjectDir(projectDir);
  const written = readProjectFile(dir);
  const folders = Object.entries(check(mapping, written)).filter(([key]) =>
    /^name$|-paths?$|^clean-targets$/.test(key),
  );
  return packageOf(dir, dir, within(written, [], Object.fromEntries(folders)), bootContext(invocation));
}

export function loadProject(choice: ProjectChoice, invocation: Invocation): LoadedProject {
  const { root, profile } = loadSettings(choice, invocation);
  const installPath = root.settings['packages-install-path'];
  const installed = installedPackages(root.dir, {
    installPath,
    render: packageRenderer(invocation, profile),
  }).map((dir) =>
    packageOf(dir, root.dir, readProjectFile(dir, root.dir), bootContext(invocation, { profile })),
  );
  const all = [root, ...installed];
  const problems = new Problems();
  const packages = new Map(all.map((pkg) => [pkg.name, pkg]));
  const environment = { invocation, profile, root, packages, macros: loadMacros(all, problems) };
  const loader = { environment, problems, namer: new Namer(environment, problems), configured: new Map() };
  const docs = loadDocs(all, problems);
  const described = all.map((pkg) => ({ pkg, properties: readProperties(environment, pkg, docs, problems) }));
  const entries = <Key extends keyof Properties>(key: Key): Properties[Key][number][] =>
    described.flatMap(({ properties }): Properties[Key][number][] => properties[key]);
  for (const pkg of all) warnOfOldKeys(pkg, problems);
  const built = [
    ...withOverrides(entries('sources'), problems).flatMap((entry) => loadSource(loader, entry)),
    ...described.flatMap(({ pkg, properties }) => loadNodes(loader, pkg, properties)),
  ];
  const semantic = loadSemanticLayer(loader, built, {
    semanticModels: entries('semanticModels'),
    metrics: entries('metrics'),
    savedQueries: entries('savedQueries'),
  });
  const metrics = semantic.filter(({ resourceType }) => resourceType === 'metric');
  const exposures = entries('exposures').map((entry) => loadExposure(loader, entry, metrics));
  const graph = new Graph([...built, ...semantic, ...exposures], root, problems);
  checkGraph(graph, invocation.startedAt, problems);
  return {
    ...environment,
    graph,
    namer: loader.namer,
    problems,
    docs,
    groups: entries('groups'),
    macroProperties: entries('macros'),
  };
}

function loadNodes(loader: Loader, pkg: Package, properties: Properties): Node[] {
  const others = [
    ...loadSeeds(loader, pkg, properties.seeds),
    ...loadSnapshots(loader, pkg, properties.snapshots),
  ];
  const modelsAndTests = loadModels(loader, pkg, properties.models, others);
  const models = modelsAndTests.filter((node) => node.resourceType === 'model');
  for (const { shown } of findFiles(pkg, pkg.settings['function-paths'], ['.sql', '.py']))
    loader.problems.warn(startOf(shown), 'this file is left out: Materialize has no user-defined functions');
  return [
    ...loadOperations(loader, pkg),
    ...others,
    ...modelsAndTests,
    ...loadAnalyses(loader, pkg, properties.analyses),
    ...loadSingularTests(loader, pkg, properties.singularTests),
    ...properties.unitTests.flatMap(
      (entry) => loader.problems.attempt(() => loadUnitTests(loader, entry, models)) ?? [],
    ),
  ];
}
