import type { KnipConfig } from 'knip';

export default {
  // What is started by its path, and so is imported by nothing.
  entry: [
    'electron/hosts/cli/main.ts',
    'electron/hosts/hooks/reverie-hook.ts',
    'electron/main/main.ts',
    'electron/preload/preload.ts',
    'electron/hosts/worker/{attachment,engine,maintenance,reading}-worker.ts',
    'electron/adapters/llama/model-process.ts',
    'electron/adapters/*/*-worker.ts',
    'electron/tooling/*/main.ts',
    'electron/tooling/bench/{backlog,graph,pages,conversation,hook,imports,languages,long-work,recall-quality,relevance,search,threads,turn}.ts',
    'electron/tooling/soak/soak-victim.ts',
    'electron/tooling/clients/trial.ts',
    'electron/tooling/servers/{trial,vitest.config}.ts',
    'electron/testing/fixtures/make-store.ts',
    'electron/tooling/checks/{changed,scratch-home,seed-each-test}.ts',
    'electron/tooling/pack/{installers,prove-app,prove-installs}.ts',
  ],
  project: ['{bin,e2e,electron,renderer,shared}/**/*.{js,ts,tsx,css}'],
  ignoreDependencies: [
    // The types of secretlint's rules import it, without depending on it.
    '@secretlint/types',
    // The checks start these by their paths.
    'oxlint',
    'oxlint-tsgolint',
    'typescript-native',
  ],
  ignoreBinaries: ['micromamba', 'openssl', 'taskkill', 'unshare'],
  ignoreExportsUsedInFile: { interface: true, type: true },
  compilers: { css: (text: string): string => text.match(/(?<=@)import '[^']+';/g)?.join('\n') ?? '' },
} satisfies KnipConfig;
