import { compareVersions, satisfies, validateStrict } from 'compare-versions';
import { z } from 'zod';
import { errorAt } from '../files';
import { DBT_VERSION } from '../invocation';
import { formatPlace } from '../jinja';
import { download, DownloadError } from './download';
import type { Requirement } from './requirements';

const DEFAULT_HUB = 'https://hub.getdbt.com/';

const listingSchema = z.object({
  versions: z.record(
    z.string(),
    z.object({
      downloads: z.object({ tarball: z.string() }),
      require_dbt_version: z.union([z.string(), z.array(z.string())]).nullish(),
    }),
  ),
});

type Releases = z.infer<typeof listingSchema>['versions'];

export interface Release {
  readonly version: string;
  readonly tarball: string;
}

/** dbt lets a prerelease do without its hyphen: 1.0.0b1. */
const asSemver = (text: string): string => text.trim().replace(/(\d+\.\d+\.\d+)([a-z])/i, '$1-$2');
const isPrerelease = (text: string): boolean => /\d-/.test(asSemver(text).replace(/\+.*/, ''));
const isRange = (text: string): boolean => validateStrict(asSemver(text).replace(/^([<>]=?|=)/, ''));

function rangesIn(written: unknown): string[] {
  const ranges: unknown[] = [written ?? []].flat();
  return ranges.flatMap((range) => String(range).split(',')).map((range) => range.trim());
}

const meets = (version: string, ranges: readonly string[]): boolean =>
  ranges.every((range) => satisfies(asSemver(version), asSemver(range)));

/** dbt's package hub. It remembers every range that it was asked for, so that a package gets one version that suits all. */
export class Hub {
  readonly #listings = new Map<string, Promise<Releases>>();
  readonly #demands = new Map<string, Map<string, Requirement>>();

  constructor(private readonly checksDbtVersion: boolean) {}

  /** The newest release that suits this requirement and all earlier ones, or the pinned one if that does. */
  async choose(requirement: Requirement, pinned: unknown): Promise<Release> {
    const { location, written, place } = requirement;
    const rangesOf = ({ rendered }: Requirement): string[] => rangesIn(rendered.version);
    const wrong = rangesOf(requirement).find((range) => !isRange(range));
    if (wrong !== undefined)
      throw errorAt(
        place,
        `'${wrong}' is not a version. Write three numbers, as in 1.3.0 or [">=1.0.0", "<2.0.0"].`,
      );
    const known = this.#demands.get(location) ?? new Map<string, Requirement>();
    this.#demands.set(
      location,
      known.set(`${formatPlace(place)} ${rangesOf(requirement).join()}`, requirement),
    );
    const demands = [...known.values()];
    const ranges = demands.flatMap(rangesOf);
    const takesPrereleases =
      ranges.some(isPrerelease) || demands.some(({ rendered }) => rendered.install_prerelease === true);

    const releases = Object.entries(await this.#releasesOf(requirement))
      .filter(([version]) => isRange(version) && (takesPrereleases || !isPrerelease(version)))
      .sort(([a], [b]) => compareVersions(asSemver(b), asSemver(a)));
    const inRange = releases.filter(([version]) => meets(version, ranges));
    const usable = inRange.filter(
      ([, release]) =>
        !this.checksDbtVersion || meets(DBT_VERSION, rangesIn(release.require_dbt_version).filter(isRange)),
    );
    const [version, release] = usable.find(([candidate]) => candidate === pinned) ?? usable[0] ?? [];
    if (version !== undefined && release) return { version, tarball: release.downloads.tarball };

    const asked = demands
      .map((demand) => `${rangesOf(demand).join(', ')} (${formatPlace(demand.place)})`)
      .join(' and ');
    const reason =
      inRange.length > 0
        ? `Those in range need another dbt than ${DBT_VERSION}; --no-version-check takes them all the same.`
        : `The newest are ${releases
            .slice(0, 5)
            .map(([number]) => number)
            .join(', ')}.`;
    throw errorAt(place, `no version of '${written}' suits ${asked}. ${reason}`);
  }

  #releasesOf({ location, written, place }: Requirement): Promise<Releases> {
    if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(location))
      throw errorAt(place, `'${written}' is not the name of a hub package, such as dbt-labs/dbt_utils`);
    const hub = (process.env.DBT_PACKAGE_HUB_URL || DEFAULT_HUB).replace(/\/?$/, '/');
    const listing =
      this.#listings.get(location) ??
      download(`${hub}api/v1/${location}.json`, (response) => response.json()).then(
        (body) =>
          listingSchema.safeParse(body).data?.versions ??
          Promise.reject(new DownloadError('its answer is not a list of versions', 200)),
        (error: unknown) => {
          const isUnknown = error instanceof DownloadError && error.status === 404;
          throw isUnknown
            ? errorAt(place, `the hub has no package '${written}'. Check its spelling.`)
            : error;
        },
      );
    this.#listings.set(location, listing);
    return listing;
  }
}
