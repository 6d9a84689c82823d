/** What selection needs to know of an enabled node. The words are those of dbt's manifest. */
export interface SelectableNode {
  readonly id: string;
  readonly resourceType: string;
  readonly name: string;
  readonly packageName: string;
  /** For a version of a model, it ends in the name and `v<version>`. */
  readonly fqn: readonly string[];
  /** Its file, from the root of its project. */
  readonly path: string;
  /** The YAML file that describes it. */
  readonly patchPath?: string | undefined;
  readonly tags: readonly string[];
  readonly config: Readonly<Record<string, unknown>>;
  readonly dependsOn: readonly string[];
  readonly sourceName?: string | undefined;
  readonly version?: string | number | undefined;
  readonly latestVersion?: string | number | undefined;
  /** For a generic test, which one: `unique`, say. */
  readonly testName?: string | undefined;
  readonly group?: string | undefined;
  readonly access?: string | undefined;
}

/** What the nodes themselves cannot tell. */
export interface SelectionFacts {
  readonly projectName: string;
  /** Answers `state:KIND`, such as `new` or `modified.body`, against an earlier manifest. */
  readonly state?: ((node: SelectableNode, kind: string) => boolean) | undefined;
  /** The ids of the sources that have newer rows than in an earlier run. */
  readonly fresher?: (() => ReadonlySet<string>) | undefined;
  /** Each node's status in an earlier run, by id. */
  readonly results?: ReadonlyMap<string, string> | undefined;
}

export function isTest({ resourceType }: SelectableNode): boolean {
  return resourceType === 'test' || resourceType === 'unit_test';
}
