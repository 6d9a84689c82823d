import { withSession } from '../../core/client/session';
import { HeadwaterError } from '../../core/errors';
import { formatName } from '../../core/model';
import { explainFailure } from '../../sandbox';
import { type Capture, CaptureError, cloneInto, type OpaqueItem } from '../../sandbox/clone';
import { chooseTarget, type TargetFlags, type TargetSettings } from '../project/target';
import { captureCatalog, loadCapture, saveCapture, unusable } from './capture';

export interface CaptureOptions extends TargetFlags {
  /** A file to read in place of a server. */
  readonly capture?: string;
  readonly saveCapture?: string;
  /** Called once the target is known, before anything is sent to it. */
  readonly onTarget?: (announcement: string) => void;
}

/** The catalog of the target, or that of a file. */
export async function obtainCapture(
  options: CaptureOptions,
  settings: TargetSettings = { projectDir: '.' },
): Promise<Capture> {
  if (options.capture !== undefined) {
    const capture = loadCapture(options.capture);
    options.onTarget?.(`Target: none; reading the capture in ${options.capture}`);
    return capture;
  }
  const { target, announcement } = await chooseTarget(options, settings);
  options.onTarget?.(announcement);
  const capture = await withSession(target, captureCatalog);
  if (options.saveCapture !== undefined) saveCapture(options.saveCapture, capture);
  return capture;
}

/** An object that is in the clone with its id, columns and stored SQL, but whose definition is not understood. */
export interface OpaqueObject extends Omit<OpaqueItem, 'name'> {
  readonly name: string;
}

/** Makes a new sandbox in `dir` that has the captured catalog, and no rows. */
export async function cloneCapture(capture: Capture, dir: string): Promise<OpaqueObject[]> {
  const opaque = await explained(() => cloneInto(dir, capture));
  return opaque.map((item) => ({ ...item, name: formatName(item.name) }));
}

/** Turns the sandbox's failures that are the user's to mend into messages. */
export async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CaptureError) throw unusable('this capture', error);
    const explanation = explainFailure(error);
    throw explanation === undefined ? error : new HeadwaterError(explanation, { cause: error });
  }
}
