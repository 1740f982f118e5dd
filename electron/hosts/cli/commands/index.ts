import type { Command } from 'commander';
import type { Cli } from '../cli.ts';
import { addApp } from './app.ts';
import { addAsk } from './ask.ts';
import { addChange } from './change.ts';
import { addClients } from './clients.ts';
import { addConfig } from './config.ts';
import { addConsolidate } from './consolidate.ts';
import { addDream } from './dream.ts';
import { addExplore } from './explore.ts';
import { addForget } from './forget.ts';
import { addImport } from './import.ts';
import { addInit } from './init.ts';
import { addInspect } from './inspect.ts';
import { addLoops } from './loops.ts';
import { addPages } from './pages.ts';
import { addPastImports } from './past-imports.ts';
import { addPrivate } from './private.ts';
import { addProjects } from './projects.ts';
import { addProposals } from './proposals.ts';
import { addProviders } from './providers.ts';
import { addRecall } from './recall.ts';
import { addRemember } from './remember.ts';
import { addRemind } from './remind.ts';
import { addServe } from './serve.ts';
import { addStanding } from './standing.ts';
import { addThreads } from './threads.ts';
import { addToday } from './today.ts';
import { addTools } from './tools.ts';
import { addUpkeep } from './upkeep.ts';

export function addCommands(program: Command, cli: Cli): void {
  for (const add of [addApp, addServe, addAsk, addRemember, addPrivate, addImport, addPastImports, addConsolidate])
    add(program, cli);
  for (const add of [addToday, addRemind, addLoops]) add(program, cli);
  const memory = program.command('memory').description('search, inspect and correct the memory');
  for (const add of [addInit, addRecall, addStanding, addInspect, addExplore, addChange, addForget]) add(memory, cli);
  for (const add of [
    addPages,
    addProposals,
    addDream,
    addThreads,
    addTools,
    addClients,
    addProjects,
    addProviders,
    addUpkeep,
    addConfig,
  ])
    add(program, cli);
}
