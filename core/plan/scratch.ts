import { createHash } from 'node:crypto';
import { lastPart, type Name, sibling } from '../model';

/**
 * An object in transit has a suffix on its name, which is how a killed run finds it again. `next` is a successor
 * being built, `old` a predecessor about to go, and `kept` one that is held for going back. `memo` and `hooks` are
 * records of a run. A deploy's successors are `green` and its predecessors `blue`, which other plans leave alone,
 * and `deploy` holds its marker. An item also has the role of its schema.
 *
 * Anyone can make such a name, so it is no proof that an object is ours. `dependents/in-transit.ts` decides that.
 */
export const SCRATCH_ROLES = ['next', 'old', 'kept', 'memo', 'hooks', 'green', 'blue', 'deploy'] as const;

export type ScratchRole = (typeof SCRATCH_ROLES)[number];

const SCRATCH = new RegExp(`^(.*)__hw_(${SCRATCH_ROLES.join('|')})\\d*$`, 's');
const MAX_STEM_BYTES = 240;

export function scratchName(
  name: Name,
  role: ScratchRole,
  isTaken: (name: Name) => boolean = () => false,
): Name {
  return freeName(sibling(name, `${stemOf(name)}__hw_${role}`), isTaken);
}

/** The name itself, or the first that is free with a number after it. */
export function freeName(name: Name, isTaken: (name: Name) => boolean): Name {
  let free = name;
  for (let number = 1; isTaken(free); number++) free = sibling(name, `${lastPart(name)}${number}`);
  return free;
}

export function scratchRole(name: Name): ScratchRole | undefined {
  const schema = name.length === 3 ? name[1] : undefined;
  return (SCRATCH.exec(lastPart(name)) ?? SCRATCH.exec(schema ?? ''))?.[2] as ScratchRole | undefined;
}

export function isScratch(name: Name): boolean {
  return scratchRole(name) !== undefined;
}

/** For a name as a step has it, formatted. */
export function isScratchStep({ name }: { readonly name: string }): boolean {
  return isScratch([name.replace(/"$/, '')]);
}

/** The name that a scratch name was made from, or any other name as it is. A very long one comes back shortened. */
export function baseName(name: Name): Name {
  return sibling(name, SCRATCH.exec(lastPart(name))?.[1] ?? lastPart(name));
}

/** Leaves room for the suffix within the server's limit on names. */
function stemOf(name: Name): string {
  const part = lastPart(name);
  if (Buffer.byteLength(part) <= MAX_STEM_BYTES) return part;
  return `${Array.from(part).slice(0, 50).join('')}_${createHash('sha256').update(part).digest('hex').slice(0, 12)}`;
}
