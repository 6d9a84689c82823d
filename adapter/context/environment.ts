import type { Invocation } from '../invocation';
import type { MacroLibrary } from '../project/macros';
import type { Profile } from '../project/profile';
import type { Package } from '../project/project-file';

/** What is the same for every template of a project. */
export interface Environment {
  readonly invocation: Invocation;
  readonly profile: Profile;
  readonly root: Package;
  /** By name, the root among them. */
  readonly packages: ReadonlyMap<string, Package>;
  readonly macros: MacroLibrary;
}
