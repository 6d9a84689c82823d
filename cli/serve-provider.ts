// `headwater provider serve`, which the launcher runs. Terraform starts it three times for one plan, so it has a
// bundle of its own, without the other commands and their flags.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveProvider } from '../provider/plugin';
import { reportFailure } from './failure';
import { keepFormsOf } from './kept-forms';

serveProvider(
  async (settings) => {
    // For main.ts, which keeps the compiled code of such a start.
    Object.assign(globalThis, { headwaterConnected: true });
    keepFormsOf('.');
    return (await import('../workflows/project/target.js')).providerTarget(settings);
  },
  () => readFileSync(join(__dirname, 'provider-schema.bin')),
)
  // Terraform waits for this process to end, and the server ends its session when the socket closes.
  .then(() => process.exit(0), reportFailure);
