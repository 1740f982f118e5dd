import type { ReactNode } from 'react';
import type { Proposal } from '#shared/proposal.ts';

export const ReviewView: () => ReactNode = () => null;
export const ProposalCard: (props: { proposal: Proposal }) => ReactNode = () => null;
