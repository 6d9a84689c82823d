/** dbt packages: what a project asks for, and what is in its `dbt_packages` folder. */
export { installPackages } from './install';
export type { InstallOptions, InstalledPackage } from './install';
export { installedPackages } from './installed';
export type { PackageOptions } from './installed';
