import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** The renderer. The bundles for Node are made by electron/tooling/build. */
export default defineConfig({
  root: join(import.meta.dirname, 'renderer'),
  plugins: [react()],
  build: {
    outDir: join(import.meta.dirname, 'dist/renderer'),
    emptyOutDir: true,
    // The content security policy allows no font or script from a data: address.
    assetsInlineLimit: 0,
    // Everything is read from the local disk, where size costs little.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
});
