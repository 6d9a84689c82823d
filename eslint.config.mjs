import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const ours = (...folders) => ({
  regex: `^(\\.\\./)+(${folders.join('|')})(/|$)`,
  message: 'Imports point down: cli -> workflows -> provider, adapter -> core. See docs/architecture.md.',
});
const cdktf = {
  regex: '^(cdktf|constructs|@cdktf)(/|$)',
  message: 'Only provider/constructs imports cdktf: it is slow to load, and a peer dependency.',
};
const forbid = (folder, ...patterns) => ({
  files: [`${folder}/**/*.ts`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const aboveCore = ['cli', 'workflows', 'provider', 'adapter', 'sandbox'];

export default defineConfig(
  { ignores: ['dist', '.tools', '**/cdktf.out', '**/.headwater'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
  forbid('cli', cdktf),
  forbid('workflows', ours('cli'), cdktf),
  forbid('provider', ours('cli', 'workflows', 'adapter', 'sandbox'), cdktf),
  forbid('provider/constructs', ours('cli', 'workflows', 'adapter', 'sandbox')),
  forbid('adapter', ours('cli', 'workflows', 'provider', 'sandbox'), cdktf),
  forbid('core', ours(...aboveCore), cdktf),
  forbid('core/plan', ours(...aboveCore, 'apply', 'client'), cdktf, {
    regex: '^(pg$|node:(?!crypto|util))',
    message: 'The planner is pure: it does no I/O.',
  }),
  forbid('core/sql', ours(...aboveCore, 'model', 'catalog', 'plan', 'apply', 'client'), cdktf),
  forbid('sandbox', ours('cli', 'workflows', 'provider', 'adapter', 'core/(?!sql)[^/]+'), cdktf),
);
