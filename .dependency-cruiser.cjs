const TEST_CODE = ['\\.test\\.tsx?$', '^electron/testing/', '^e2e/'];

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const source = (path) => ({ path, pathNot: TEST_CODE });

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('no-cycles', 'Imports run one way.', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('resolvable', 'Every import exists.', {}, { couldNotResolve: true }),
    forbid('shared', 'The contract imports only zod.', source('^shared/'), {
      pathNot: ['^shared/', '^node_modules/zod/'],
    }),
    forbid('renderer', 'The renderer reaches the engine only through the contract.', source('^renderer/'), {
      path: '^electron/',
    }),
    forbid('no-renderer-in-node', 'Nothing under Node imports the renderer.', source('^electron/'), {
      path: '^renderer/',
    }),
    forbid('engine', 'The engine knows only its ports.', source('^electron/engine/'), {
      path: '^electron/(?!engine/)',
    }),
    forbid('adapters', 'An adapter knows nothing of who hosts it.', source('^electron/adapters/'), {
      path: '^electron/(?!adapters/|engine/)',
    }),
    forbid('hosts', 'A host works without the desktop shell.', source('^electron/hosts/'), {
      path: '^electron/(main|preload)/',
    }),
    forbid(
      'sqlite',
      'Only the data layer has a connection.',
      { pathNot: ['^electron/(engine/data|tooling)/', ...TEST_CODE] },
      { path: '^node_modules/(@types/)?(better-sqlite3|sqlite-vec)/' },
    ),
    forbid(
      'data',
      'What a query is built from stays in the data layer.',
      source('^electron/(?!engine/data/|tooling/)'),
      { path: '^electron/engine/data/(?!index\\.ts$)' },
    ),
    forbid('features', 'Engine features use each other through index.ts.', source('^electron/engine/([^/]+)/'), {
      path: '^electron/engine/[^/]+/',
      pathNot: ['^electron/engine/$1/', '^electron/engine/ports/', '^electron/engine/[^/]+/index\\.ts$'],
    }),
    forbid(
      'electron',
      'Only the shell imports Electron.',
      { pathNot: ['^electron/(main|preload)/', ...TEST_CODE] },
      { path: '^node_modules/electron/' },
    ),
    forbid(
      'product',
      'The product holds no test code or tooling.',
      { pathNot: ['^electron/tooling/', '^bin/', ...TEST_CODE] },
      { path: ['^electron/tooling/', ...TEST_CODE] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
