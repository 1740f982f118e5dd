import './without-eval.ts';
import '../ui/theme/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { preloadGraph } from '../features/graph/index.ts';
import { EngineProvider } from '../ui/index.ts';
import { App } from './app.tsx';
import { connect } from './transport/index.ts';

/** By then the first view has been drawn. */
const PRELOAD_AFTER_MS = 1500;

const root = document.getElementById('root');
if (!root) throw new Error('index.html has no #root.');

createRoot(root).render(
  <StrictMode>
    <EngineProvider connection={connect()}>
      <App />
    </EngineProvider>
  </StrictMode>,
);
setTimeout(preloadGraph, PRELOAD_AFTER_MS);
