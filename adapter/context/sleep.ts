import { expectNumeric, numberOf } from '../jinja';
import type { Value } from '../jinja';

/** Blocks this thread, as every query of a template does. */
export function sleep(seconds: Value): void {
  const milliseconds = numberOf(expectNumeric(seconds, 'the seconds')) * 1000;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
