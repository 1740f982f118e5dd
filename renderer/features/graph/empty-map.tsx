import { Eraser, SearchX, Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, EmptyState, navigate, WaysToBegin } from '../../ui/index.ts';

export function EmptyMap({ narrowed, onClear }: { narrowed: boolean; onClear: () => void }): ReactNode {
  return narrowed ? (
    <EmptyState icon={SearchX} title="Nothing to show" actions={<Button onClick={onClear}>Show everything</Button>}>
      No memory fits these filters on this day.
    </EmptyState>
  ) : (
    <EmptyState icon={Waypoints} title="The map is empty" actions={<WaysToBegin />}>
      What Reverie learns will gather here, with who you are in the middle.
    </EmptyState>
  );
}

export function Missing(): ReactNode {
  return (
    <EmptyState
      icon={Eraser}
      title="This is not in the memory"
      actions={<Button onClick={() => navigate('/graph')}>Show the whole map</Button>}
    >
      It may have been forgotten.
    </EmptyState>
  );
}
