import { lazy, type ReactNode, Suspense } from 'react';
import { Route, Switch } from 'wouter';
import { ChangesPage } from '../changes/changes-page';
import { ListenerPage } from '../listener/listener-page';
import { OverviewPage } from '../overview/overview-page';
import { TokensPage } from '../tokens/tokens-page';
import { TopicsPage } from '../topics/topics-page';
import { Loading } from '../ui/loaded';
import { Needs, NotFound } from './dead-ends';

const GuidePage = lazy(() => import('../guide/guide-page'));
const ListenerEditor = lazy(() => import('../editing/listener-editor'));
const SyncsPage = lazy(() => import('../editing/syncs-page'));
const SyncPage = lazy(() => import('../editing/sync-page'));
const ConnectionsPage = lazy(() => import('../connections/connections-page'));
const ConnectionPage = lazy(() => import('../connections/connection-page'));

export function Routes(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Switch>
        <Route path="/" component={OverviewPage} />
        <Route path="/new">
          <Needs role="operator">
            <GuidePage />
          </Needs>
        </Route>
        <Route path="/new/connection">
          <Needs role="admin">
            <ConnectionPage />
          </Needs>
        </Route>
        <Route path="/listeners/:name/edit">
          <Needs role="operator">
            <ListenerEditor />
          </Needs>
        </Route>
        <Route path="/syncs" component={SyncsPage} />
        <Route path="/syncs/:name" component={SyncPage} />
        <Route path="/connections" component={ConnectionsPage} />
        <Route path="/connections/:name" component={ConnectionPage} />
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
