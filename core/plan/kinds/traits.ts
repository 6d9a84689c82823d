// What the rest of the planner asks of a kind, so that it never has to name one.
import type { LiveObject } from '../../catalog/live';
import type { Kind } from '../../model';
import { factsOf } from '../../sql';
import type { Desired } from '../context';
import type { HazardType } from '../plan-types';
import { KINDS, rulesOf } from '.';

type Any = Desired | LiveObject;

/** What is lost for good when an object is dropped. */
export function lossesOf(object: Any): HazardType[] {
  return object.kind === 'unreadable' ? [] : (rulesOf(object).losses?.(object) ?? []);
}

/** The hazard of dropping an object before its successor is created. */
export function recreationHazard(object: Desired): HazardType {
  return rulesOf(object).whenRecreated ?? 'interrupts';
}

/** The hazards of replacing an object, however that is done. */
export function replacementHazards(object: Desired): HazardType[] {
  return [...lossesOf(object), ...(rulesOf(object).whyNoCopy ? [recreationHazard(object)] : [])];
}

/** What has to finish before an object can answer. */
export function awaitedOf(object: Any): 'snapshot' | 'hydration' | undefined {
  return object.kind === 'unreadable' ? undefined : rulesOf(object).awaits?.(object);
}

export function runsInCluster(object: Desired): boolean {
  return rulesOf(object).runsInCluster?.(object) ?? factsOf(object.kind)?.hasCluster ?? false;
}

/** Whether a second copy can stand beside an object and hold the same rows. */
export function isReproducible(object: Any): boolean {
  return object.kind !== 'unreadable' && (rulesOf(object).isReproducible?.(object) ?? false);
}

export function isSeed(object: Any | undefined): boolean {
  return object?.kind === 'table' && isReproducible(object);
}

/** Why a successor cannot be built under another name and then take this one. */
export function whyNotSwappable(object: Any): string | undefined {
  if (object.kind === 'unreadable') return undefined;
  const { hasFixedName, whyNoCopy } = rulesOf(object);
  return hasFixedName ? `a ${object.kind} cannot be renamed` : whyNoCopy;
}

/** Whether a definition that cannot be swapped in is first tried under its staging name. An index proves nothing. */
export function isProvable(object: Desired): boolean {
  return rulesOf(object).whyNoCopy === undefined && object.kind !== 'index';
}

/** Whether it writes outside the server, so that two copies of it must never run at once. */
export function writesOut({ kind }: { readonly kind: Kind | 'unreadable' }): boolean {
  return kind !== 'unreadable' && KINDS[kind].whyNoCopy !== undefined;
}
