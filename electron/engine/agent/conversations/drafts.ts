import type { Context } from '../../kernel/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { findThread } from '../../threads/index.ts';

export function drafts(ctx: Context): Record<string, string> {
  return Object.fromEntries(
    ctx.store
      .all<{ key: string; text: string }>('SELECT key, text FROM chat_draft')
      .map(({ key, text }) => [key, text]),
  );
}

export function saveDraft(ctx: Context, { key, text }: { key: string; text: string }): null {
  ctx.store.transaction(() => {
    const thread = findThread(ctx, key);
    // A save may arrive just after its conversation was erased.
    const gone = !thread && key.startsWith('thr_');
    if (text === '' || gone || thread?.incognito) ctx.store.run('DELETE FROM chat_draft WHERE key = ?', key);
    else
      ctx.store.run('INSERT OR REPLACE INTO chat_draft VALUES (?, ?, ?)', key, thread?.id ?? null, safeToStore(text));
  });
  return null;
}
