import { HeadwaterError, splitConsent, type Target } from '../../core';
import { declaredBy, type ProviderSettings } from '../schema';
import type { Declared } from '../schema/provider-block';
import { Claims } from './claims';
import { Connection } from './connection';
import { DdlQueue } from './ddl-queue';
import { PlannedItems } from './planned-items';
import { regionOf } from './region';
import { Renames } from './renames';

/** Finds the server that a provider block means, and starts the sandbox if it means that. */
export type ResolveTarget = (settings: ProviderSettings) => Promise<Target>;

/** What all resources of one configured provider share, for the one plan or apply that this process serves. */
export interface ResourceContext extends Declared {
  readonly region: string;
  readonly allow: readonly string[];
  readonly connection: Connection;
  readonly queue: DdlQueue;
  readonly renames: Renames;
  readonly claims: Claims;
  readonly planned: PlannedItems;
  /** The catalog id that each resource's unchanging `id` now stands for. */
  readonly catalogIds: Map<string, string>;
}

export function createContext(settings: ProviderSettings, resolveTarget: ResolveTarget): ResourceContext {
  const connection = new Connection(() => resolveTarget(settings), settings.timeout);
  const names = declaredBy(settings);
  const allow = [...(settings.allow ?? []), ...splitConsent(process.env.HEADWATER_ALLOW)];
  return {
    ...names,
    region: regionOf(settings),
    allow,
    connection,
    queue: new DdlQueue(connection, allow, names.declared),
    renames: new Renames(),
    claims: new Claims(),
    planned: new PlannedItems(),
    catalogIds: new Map(),
  };
}

export function required(context: ResourceContext | undefined): ResourceContext {
  if (context) return context;
  throw new HeadwaterError(
    'The provider block has values that are not known yet.\nApply what they come from first, with -target.',
  );
}
