import type { Emitted, Files } from '../../core/emit';
import { providerBlock } from '../schema';
import { PropWriter } from './construct-props';
import { type Construct, constructsOf, printConstructs } from './constructs';
import { templateText } from './hcl-syntax';
import type { Outline } from './outline';
import { KEEP_SECRET_ADVICE, secretVariables, type StackChoices, TERRAFORM_IGNORES } from './stack-choices';
import { construction, importOf, stringLiteral, typescriptValue } from './typescript-syntax';

export interface CdktfChoices extends StackChoices {
  /** The packages that the app needs, as package.json lists them. */
  readonly dependencies: Readonly<Record<string, string>>;
}

/** Through `require`, so that it also runs in a package of ES modules. */
const APP = `node -r headwater/register -e "require('./main.ts')"`;

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A cdktf app in TypeScript, with one stack. */
export function emitCdktf(outline: Outline, { name, provider, dependencies }: CdktfChoices): Emitted {
  const constructs = constructsOf(outline.entries);
  const variables = secretVariables(outline.entries);
  const database = typeof provider.database === 'string' ? provider.database : 'materialize';
  const body = printConstructs(constructs, database, (entry) => {
    const variable = variables.get(entry);
    if (variable === undefined || entry.importId === undefined)
      return { props: variable ? { variable } : {} };
    return {
      props: { variable, lifecycle: { ignoreChanges: ['value_wo_version'] } },
      comment: KEEP_SECRET_ADVICE.replace('this', '`lifecycle`'),
    };
  });
  const imports = importsFile(constructs);
  const providerProps = new PropWriter(database, () => undefined).write(providerBlock.block, provider);
  const main = [
    [
      "import { App, TerraformStack } from 'cdktf';",
      importOf(['MaterializeProvider', ...constructs.map(({ className }) => className)]),
      ...(imports ? ["import { importExisting } from './imports';"] : []),
    ].join('\n'),
    `const app = new App();\nconst stack = new TerraformStack(app, ${stringLiteral(name)});`,
    construction('', 'MaterializeProvider', 'materialize', providerProps),
    body,
    `${imports ? 'importExisting(stack);\n' : ''}app.synth();\n`,
  ];
  return {
    files: { 'main.ts': main.filter(Boolean).join('\n\n'), ...imports, ...scaffold(name, dependencies) },
    leftOut: outline.leftOut,
  };
}

/** cdktf's own `importFrom` would start Terraform once for each resource, to ask for its version. */
function importsFile(constructs: readonly Construct[]): Files | undefined {
  const ids = constructs.flatMap(({ id, entry: { importId } }) =>
    importId === undefined ? [] : [[id, templateText(importId)]],
  );
  if (ids.length === 0) return undefined;
  return {
    'imports.ts': `// Delete this file, and its call in main.ts, after the first \`cdktf apply\`.
import { TerraformResource, type TerraformStack } from 'cdktf';

/** What each construct is on the server. */
const IDS = new Map<string, string>(${typescriptValue(ids, 0)});

export function importExisting(stack: TerraformStack): void {
  const imports = stack.node.children.flatMap((child) => {
    const id = IDS.get(child.node.id);
    if (id === undefined || !TerraformResource.isTerraformResource(child)) return [];
    return [{ to: \`\${child.terraformResourceType}.\${child.friendlyUniqueId}\`, id }];
  });
  stack.addOverride('import', imports);
}
`,
  };
}

function scaffold(name: string, dependencies: CdktfChoices['dependencies']): Files {
  const compilerOptions = {
    target: 'es2022',
    module: 'node16',
    strict: true,
    noEmit: true,
    skipLibCheck: true,
  };
  return {
    'cdktf.json': json({ language: 'typescript', app: APP, projectId: name, sendCrashReports: 'false' }),
    'package.json': json({ name: name.replace(/^_+/, '') || 'stack', private: true, dependencies }),
    'tsconfig.json': json({ compilerOptions, include: ['*.ts'] }),
    '.gitignore': `${['node_modules/', 'cdktf.out/', ...TERRAFORM_IGNORES].join('\n')}\n`,
  };
}
