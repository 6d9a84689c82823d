import { relative, sep } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** The folders whose files take longest, the slowest first. */
const SLOW = ['terraform', 'emit', 'install', 'acceptance', 'deploy', 'cli', 'dbt', 'preview'];

function rank({ path, context }) {
  const position = SLOW.indexOf(relative(context.config.roots[0], path).split(sep)[0]);
  return position === -1 ? SLOW.length : position;
}

/** A new checkout has no timings to go by, and a long file that starts last leaves the other cores idle. */
export default class SlowestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => rank(one) - rank(other));
  }
}
