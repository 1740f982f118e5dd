import type { Moved, Project, projectsMethods } from '#shared/api/projects.ts';
import { ReverieError } from '#shared/errors.ts';
import { projectKey } from '#shared/project.ts';
import {
  addAlias,
  BOOKKEEPING,
  longTermIn,
  moveAllButMemories,
  pendingAbout,
  PROJECT_MOVE,
  projectSizes,
  repositoriesOf,
  scopesInUse,
  THE_USER,
} from '../data/index.ts';
import { type Context, type Feature, storable, type Task } from '../kernel/index.ts';
import { carryProjectPage } from '../names/index.ts';
import { bringUpToDate, changeAsUser, draftFrom, findProposals } from '../review/index.ts';
import { findProject } from './naming.ts';

function listProjects(ctx: Context): Project[] {
  const sizes = new Map(projectSizes(ctx, THE_USER).map((size) => [size.name, size]));
  return scopesInUse(ctx, THE_USER)
    .map((name) => ({
      name,
      memories: 0,
      conversations: 0,
      activeAt: null,
      ...sizes.get(name),
      folders: repositoriesOf(ctx, name),
    }))
    .sort((a, b) => projectKey(a.name).localeCompare(projectKey(b.name)));
}

function getProject(ctx: Context, name: string): string {
  const found = findProject(ctx, name);
  if (found === undefined)
    throw new ReverieError('not-found', `There is no project "${name}". "reverie projects list" names them.`);
  return found;
}

const MOVE_PROJECT: Task<{ from: string; to: string }, Moved> = {
  name: 'move-project',
  title: 'Moving a project',
  run: (ctx, { from, to }, work) =>
    work.alone(() =>
      ctx.store.transaction(() => {
        const fresh = findProposals(ctx, BOOKKEEPING, pendingAbout(ctx, BOOKKEEPING, from)).filter(
          ({ stale }) => !stale,
        );
        const memories = longTermIn(ctx, THE_USER, from).filter(
          ({ status }) => status === 'active' || status === 'superseded',
        );
        carryProjectPage(ctx, from, to);
        const verdictIds = memories.map((block, done) => {
          work.progress('Moving memories', done / memories.length);
          const draft = { ...draftFrom(block), scope: to };
          return changeAsUser(
            ctx,
            () => ({ kind: 'revise', targetId: block.id, supersedes: false, draft }),
            PROJECT_MOVE,
          ).verdictId;
        });
        moveAllButMemories(ctx, { from, to });
        // Their targets have changed only in name.
        for (const { id } of fresh) bringUpToDate(ctx, id);
        addAlias(ctx, projectKey(from), to);
        work.settle();
        return { name: to, verdictIds };
      }),
    ),
};

export const projectsFeature: Feature<typeof projectsMethods> = {
  tasks: [MOVE_PROJECT],
  handlers: {
    'projects.list': listProjects,
    'projects.rename'(ctx, names, { signal }) {
      const [from, to] = [getProject(ctx, names.from), storable(names.to).normalize('NFC')];
      const holder = findProject(ctx, to) ?? from;
      if (holder !== from)
        throw new ReverieError(
          'conflict',
          `There is already a project "${holder}". Merge them, or choose another name.`,
        );
      return from === to ? { name: to, verdictIds: [] } : ctx.maintain(MOVE_PROJECT, { from, to }, signal);
    },
    'projects.merge'(ctx, names, { signal }) {
      const [from, to] = [getProject(ctx, names.from), getProject(ctx, names.into)];
      if (from === to) throw new ReverieError('invalid-input', `Both names are the project "${to}". Name two.`);
      return ctx.maintain(MOVE_PROJECT, { from, to }, signal);
    },
  },
};
