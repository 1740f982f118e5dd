import type { ReactNode } from 'react';
export const ForgetDialog: (props: {
  target: { kind: 'block' | 'conversation' | 'import'; id: string } | { kind: 'phrase' };
  onClose: () => void;
  onForgotten?: () => void;
}) => ReactNode = () => null;
