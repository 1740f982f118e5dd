import { Building2, FolderKanban, Hash, type LucideIcon, MapPin, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { PageLink } from '#shared/api/pages.ts';
import type { PageKind } from '#shared/proposal.ts';
import styles from './page-link.module.css';

/** One name, colour and icon for each kind of page, everywhere. */
export const PAGE_KINDS: Record<PageKind, { label: string; plural: string; icon: LucideIcon; token: `--${string}` }> = {
  person: { label: 'Person', plural: 'People', icon: UserRound, token: '--page-person' },
  project: { label: 'Project', plural: 'Projects', icon: FolderKanban, token: '--page-project' },
  place: { label: 'Place', plural: 'Places', icon: MapPin, token: '--page-place' },
  organisation: { label: 'Organisation', plural: 'Organisations', icon: Building2, token: '--page-organisation' },
  subject: { label: 'Subject', plural: 'Subjects', icon: Hash, token: '--page-subject' },
};

export function pagePath(id: string): string {
  return `/pages/${encodeURIComponent(id)}`;
}

export function PageIcon({ kind, size = 14 }: { kind: PageKind; size?: number }): ReactNode {
  const { icon: Icon, token } = PAGE_KINDS[kind];
  return <Icon aria-hidden size={size} style={{ color: `var(${token})` }} />;
}

/** With what tells it from another of its name. */
export function PageName({ page: { name, which } }: { page: PageLink }): ReactNode {
  return (
    <span dir="auto" className="truncate">
      {name} {which !== null && <span className={styles.which}>({which})</span>}
    </span>
  );
}

export function PageChips({ pages }: { pages: readonly PageLink[] }): ReactNode {
  return (
    <ul className={styles.chips}>
      {pages.map((page) => (
        <li key={page.id}>
          <Link href={pagePath(page.id)} className={styles.chip}>
            <PageIcon kind={page.kind} size={13} />
            <PageName page={page} />
          </Link>
        </li>
      ))}
    </ul>
  );
}
