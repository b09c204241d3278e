import { Component, type ReactNode } from 'react';
import { faultsOf } from '../api/faults';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';

interface Props {
  readonly location: string;
  readonly children: ReactNode;
}

interface State {
  readonly error?: unknown;
  readonly location?: string;
}

/** Stands in for a page that threw, or whose script an upgrade has replaced, until the user goes elsewhere. */
export class CrashGuard extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  static getDerivedStateFromProps({ location }: Props, state: State): State | null {
    return location === state.location ? null : { location, error: undefined };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <Page title="This page could not be shown" narrow>
        <Notice tone="bad" fix="Reload it. Millrace may have been upgraded since it was opened." actions={reload}>
          {faultsOf(this.state.error)[0].detail}
        </Notice>
      </Page>
    );
  }
}
