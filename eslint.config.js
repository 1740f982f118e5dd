import { builtinModules } from 'node:module';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.{ts,tsx}', 'e2e/**/*.spec.ts'];

const typedBy = (project) => ({ parserOptions: { project, tsconfigRootDir: import.meta.dirname } });

export default defineConfig(
  globalIgnores(['dist', 'release', 'test-results', 'playwright-report']),
  { linterOptions: { noInlineConfig: true } },
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: false }],
    },
  },

  // Each runtime has its own project, so a file sees only the globals that it will have.
  { languageOptions: typedBy('tsconfig.json') },
  { files: ['electron/preload/**'], languageOptions: typedBy('electron/preload/tsconfig.json') },
  { files: ['e2e/**', 'electron/tooling/screenshots/**'], languageOptions: typedBy('e2e/tsconfig.json') },
  {
    files: ['renderer/**'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: typedBy('renderer/tsconfig.test.json'),
    // It warns of what React Compiler would skip, and the compiler is not in use.
    rules: { 'react-hooks/incompatible-library': 'off' },
  },
  {
    files: ['renderer/**', 'shared/**', 'electron/preload/**'],
    rules: {
      'no-restricted-globals': ['error', 'process', 'Buffer', 'require'],
      'no-restricted-imports': ['error', { paths: builtinModules, patterns: ['node:*'] }],
    },
  },

  { files: TESTS, rules: { 'no-restricted-globals': 'off', 'no-restricted-imports': 'off' } },

  // Some MCP servers speak nothing but SSE.
  {
    files: ['electron/adapters/mcp-client/transport.ts'],
    rules: { '@typescript-eslint/no-deprecated': ['error', { allow: ['SSEClientTransport'] }] },
  },

  // The launcher is plain JavaScript, typed by JSDoc.
  {
    files: ['**/*.{js,cjs}'],
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  { files: ['*.{js,cjs}', '.*.{js,cjs}'], extends: [tseslint.configs.disableTypeChecked] },
  // Tests need no annotations, so what they leave untyped is no finding.
  {
    files: TESTS,
    rules: Object.fromEntries(
      [
        'explicit-function-return-type',
        'no-unsafe-argument',
        'no-unsafe-assignment',
        'no-unsafe-call',
        'no-unsafe-member-access',
        'no-unsafe-return',
        'restrict-template-expressions',
        'restrict-plus-operands',
      ].map((rule) => [`@typescript-eslint/${rule}`, 'off']),
    ),
  },
  // Only the caller knows what its SQL selects.
  {
    files: ['electron/engine/data/query.ts', 'electron/testing/sql.ts'],
    rules: { '@typescript-eslint/no-unnecessary-type-parameters': 'off' },
  },
  // A client of MCP's 2025 revisions says who it is only through accessors that the SDK has deprecated.
  { files: ['electron/hosts/mcp/results.ts'], rules: { '@typescript-eslint/no-deprecated': 'off' } },
);
