import { type ReactNode, Suspense } from 'react';
import { Route, Switch } from 'wouter';
import { Loading } from '../ui/loaded';
import { NotFound } from './dead-ends';

export function Routes(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Switch>
        {/* The first route that matches is taken. */}
        <Route>
          <NotFound />
        </Route>
      </Switch>
    </Suspense>
  );
}
