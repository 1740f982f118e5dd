import type { pagesMethods } from '#shared/api/pages.ts';
import { MINUTE } from '#shared/time.ts';
import { THE_USER } from '../data/index.ts';
import type { Feature } from '../kernel/index.ts';
import { readerOf } from '../names/index.ts';
import { hidePage, joinPages, renamePage, splitPage, writeOnPage } from './edits.ts';
import { exportPages } from './export.ts';
import { getSheet, pagesOfBlock } from './finding.ts';
import { listPages, mapOfPages, memoriesOfPage } from './listing.ts';
import { pageOf } from './page.ts';
import { catchUp, keepUp, READ_FOR_NAMES, runReading, watchForNames } from './reading.ts';
import { reviewByPage } from './review.ts';

export { type About, pagesToShow, type ShownPages, Subject, tagProposal } from './tagging.ts';

export const pagesFeature: Feature<typeof pagesMethods> = {
  handlers: {
    'pages.list': (ctx, query, { audience }) => listPages(readerOf(ctx, audience), query),
    'pages.show': (ctx, { page, limit }, { audience }) =>
      ctx.store.snapshot(() => {
        const reader = readerOf(ctx, audience);
        return pageOf(reader, getSheet(reader, page), limit);
      }),
    'pages.of': (ctx, { blockId }) => pagesOfBlock(readerOf(ctx, THE_USER), blockId),
    'pages.map': (ctx, { limit }) => mapOfPages(readerOf(ctx, THE_USER), limit),
    'pages.memories': (ctx, { id, limit }) => memoriesOfPage(readerOf(ctx, THE_USER), id, limit),
    'pages.review': (ctx, { lines, ...filter }) => reviewByPage(readerOf(ctx, THE_USER), filter, lines),
    'pages.export': exportPages,
    'pages.catchUp': (ctx, _, { signal }) => catchUp(ctx, signal),
    'pages.write': writeOnPage,
    'pages.join': joinPages,
    'pages.split': splitPage,
    'pages.rename': renamePage,
    'pages.hide': hidePage,
  },
  jobs: { [READ_FOR_NAMES.job]: { run: runReading } },
  chores: { pages: { everyMs: MINUTE, run: keepUp } },
  open(ctx) {
    if (ctx.process.lifetime === 'long') watchForNames(ctx);
  },
};
