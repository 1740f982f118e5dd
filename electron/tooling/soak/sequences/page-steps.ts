import type { Dice, Steps } from './step.ts';
import type { World } from './world.ts';

/** One that was given its name, and so is a page whatever else is said. */
export const givenPage = (w: World, dice: Dice): string =>
  dice.of(w.ids('SELECT pageId FROM page_name WHERE givenBy IS NOT NULL ORDER BY id'));

/** By name, since ids differ from store to store. */
async function listed(w: World): Promise<{ id: string; memories: number }[]> {
  await w.call('pages.catchUp', {});
  return (await w.call('pages.list', { sort: 'name' })).pages;
}

export const PAGE_STEPS: Steps = {
  'pages.catchUp': { run: listed },
  'pages.split': {
    async run(w, dice) {
      const { id } = dice.of((await listed(w)).filter(({ memories }) => memories > 0));
      const { lines } = await w.call('pages.show', { page: id });
      await w.call('pages.split', { id, name: 'Part', memoryIds: [dice.of(lines).id] });
    },
  },
  'pages.join': {
    async run(w, dice) {
      const pages = await listed(w);
      const { id } = dice.of(pages);
      await w.call('pages.join', { id, intoId: dice.of(pages.filter((other) => other.id !== id)).id });
    },
  },
  'pages.rename': { run: async (w, dice) => w.call('pages.rename', { id: dice.of(await listed(w)).id, name: 'New' }) },
  'pages.write': {
    run: async (w, dice) => w.call('pages.write', { id: dice.of(await listed(w)).id, text: 'A line.' }),
  },
  'pages.hide': { run: async (w, dice) => w.call('pages.hide', { id: dice.of(await listed(w)).id }) },
};
