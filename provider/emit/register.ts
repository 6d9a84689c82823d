// `node -r headwater/register` runs a TypeScript app with no build. It strips types, and checks none.
import { createRequire } from 'node:module';

// This entry point has no type declarations.
createRequire(__filename)('sucrase/register/ts');
