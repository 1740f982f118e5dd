import { useMemo } from 'react';
import type { Input } from '#shared/api/index.ts';
import { useQuery } from '../../ui/index.ts';
import { type Atlas, atlasOfPage, atlasOfPages, isOfPages, type View } from './atlas.ts';

/** Of the limit on memories. Every page is named, so fewer fit. */
const SHARE_FOR_PAGES = 0.2;

export interface AtlasQuery {
  data: Atlas | undefined;
  /** The data is still that of the last question. */
  outdated: boolean;
  error: Error | null;
  refetch: () => Promise<unknown>;
}

export function useAtlas(view: View, lens: Omit<Input<'memory.map'>, 'view'> & { limit: number }): AtlasQuery {
  const { kind } = view;
  const id = kind === 'page' ? view.id : '';
  const limit = Math.round(lens.limit * SHARE_FOR_PAGES);
  const when = (enabled: boolean): { enabled: boolean; keepPrevious: boolean } => ({ enabled, keepPrevious: enabled });
  const blocks = useQuery('memory.map', isOfPages(view) ? {} : { view, ...lens }, when(!isOfPages(view)));
  const pages = useQuery('pages.map', { limit }, when(kind === 'pages'));
  const page = useQuery('pages.show', { page: id, limit: 1 }, when(kind === 'page'));
  const memories = useQuery('pages.memories', { id, limit }, when(kind === 'page'));

  const data = useMemo(() => {
    if (kind === 'pages') return pages.data && atlasOfPages(pages.data);
    if (kind === 'page') return page.data && memories.data && atlasOfPage(page.data, memories.data);
    return blocks.data && { ...blocks.data, pages: [] };
  }, [kind, blocks.data, pages.data, page.data, memories.data]);
  const asked = kind === 'pages' ? [pages] : kind === 'page' ? [page, memories] : [blocks];
  return {
    data,
    outdated: asked.some(({ isPlaceholderData }) => isPlaceholderData),
    error: asked.find(({ error }) => error)?.error ?? null,
    refetch: () => Promise.all(asked.map(({ refetch }) => refetch())),
  };
}
