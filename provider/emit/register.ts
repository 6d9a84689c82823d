// `node -r headwater/register main.ts` runs a TypeScript app with no build. It strips types, and checks none.
import { registerTS } from 'sucrase/dist/register';

registerTS();
