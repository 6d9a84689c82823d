// Joins the command line and the libraries that it uses into the bundles that cli/main.ts starts.
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { providerService } from '../provider/plugin/protocol/service';
import { createProvider } from '../provider/plugin/provider';

const ROOT = join(__dirname, '..', '..');
const OUT = join(ROOT, 'dist', 'cli');

/** These find files beside themselves, or must be the user's own copy. */
const LEFT_OUT = [
  ...['@electric-sql/pglite', 'web-tree-sitter', '@tree-sitter-grammars/*', 'pg-native'],
  ...['cdktf', 'constructs', '@cdktf/*', 'headwater'],
];

/** From a bundle to the compiled form of a source path. */
const fromBundle = (path: string): string => `./${relative(join(ROOT, 'cli'), path)}`;

/** A module that starts a worker looks for it beside its own compiled file. */
const ownFolders: Plugin = {
  name: 'own-folders',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const folder = `require('node:path').join(__dirname, ${JSON.stringify(fromBundle(dirname(path)))})`;
      return { contents: readFileSync(path, 'utf8').replaceAll(/\b__dirname\b/g, folder), loader: 'ts' };
    });
  },
};

/** Leaves out what a command loads when it runs. */
const flagsOnly: Plugin = {
  name: 'flags-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: fromBundle(join(resolveDir, path)), external: true } : undefined,
    );
  },
};

/** zod loads its messages in some fifty languages, and takes English from a module of its own. */
const englishZod: Plugin = {
  name: 'english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

/** Gives the files that went in. */
async function bundle(name: string, entry: string, plugins: readonly Plugin[] = []): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: LEFT_OUT,
    // Its ES module needs `import.meta`, which a script lacks. So does `import()`.
    alias: { yargs: require.resolve('yargs') },
    supported: { 'dynamic-import': false },
    plugins: [ownFolders, englishZod, ...plugins],
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  // ASCII is the quickest to read, and esbuild escapes all but regular expressions.
  const code = (outputFiles[0]?.text ?? '').replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const hash = createHash('sha256').update(code).digest('hex').slice(0, 16);
  const file = join(OUT, name);
  writeFileSync(`${file}.new`, `// ${hash}\n(function (require, __dirname) {${code}})`);
  renameSync(`${file}.new`, file);
  return Object.keys(metafile.inputs);
}

function licencesOf(files: readonly string[]): string {
  const packages = new Set(
    files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...packages].sort().flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => /^(licen[cs]e|notice)/i.test(name))
      .map(
        (name) =>
          `# ${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(ROOT, folder, name), 'utf8')}`,
      ),
  );
  return notices.join('\n');
}

// npm does this when it installs the package, but not for a checkout that is linked and built again.
chmodSync(join(OUT, 'main.js'), 0o755);

async function writeProviderSchema(): Promise<void> {
  const provider = createProvider(() => Promise.reject(new Error('the schema needs no server')));
  const encoded = providerService.GetProviderSchema?.responseSerialize(await provider.GetProviderSchema({}));
  writeFileSync(join(OUT, 'provider-schema.bin.new'), encoded ?? '');
  renameSync(join(OUT, 'provider-schema.bin.new'), join(OUT, 'provider-schema.bin'));
}

void Promise.all([
  bundle('all.bundle.js', 'cli/program.ts'),
  bundle('provider.bundle.js', 'cli/serve-provider.ts'),
  bundle('flags.bundle.js', 'cli/program.ts', [flagsOnly]),
  writeProviderSchema(),
]).then(([all, provider]) =>
  writeFileSync(join(OUT, 'bundle-licences.txt'), licencesOf([...all, ...provider])),
);
