import { Component, type ReactNode, Suspense } from 'react';
import { ErrorState, Loading } from '../ui/index.ts';

interface State {
  error: Error | null;
}

/** Keeps a part that is loading, or has crashed, from taking the rest of the window with it. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    if (this.state.error)
      return (
        <ErrorState
          error={this.state.error}
          onRetry={() => {
            location.reload();
          }}
        />
      );
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
