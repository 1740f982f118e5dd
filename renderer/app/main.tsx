import './without-eval.ts';
import '../ui/theme/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { EngineProvider } from '../ui/index.ts';
import { App } from './app.tsx';
import { connect } from './transport/index.ts';

const root = document.getElementById('root');
if (!root) throw new Error('index.html has no #root.');

createRoot(root).render(
  <StrictMode>
    <EngineProvider connection={connect()}>
      <App />
    </EngineProvider>
  </StrictMode>,
);
