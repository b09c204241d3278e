import { type ReactNode, Suspense } from 'react';
import { Route, Switch } from 'wouter';
import { ChangesPage } from '../changes/changes-page';
import { ListenerPage } from '../listener/listener-page';
import { OverviewPage } from '../overview/overview-page';
import { TokensPage } from '../tokens/tokens-page';
import { TopicsPage } from '../topics/topics-page';
import { Loading } from '../ui/loaded';
import { Needs, NotFound } from './dead-ends';

export function Routes(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Switch>
        <Route path="/" component={OverviewPage} />
        <Route path="/listeners/:name/:tab?" component={ListenerPage} />
        <Route path="/topics" component={TopicsPage} />
        <Route path="/tokens">
          <Needs role="admin">
            <TokensPage />
          </Needs>
        </Route>
        <Route path="/changes" component={ChangesPage} />
        <Route>
          <NotFound />
        </Route>
      </Switch>
    </Suspense>
  );
}
