import { existsSync, readdirSync } from 'node:fs';
import { bundle } from './bundle.mjs';

const APPS_WITH_EVENT_LOOPS = ['cdc-publisher', 'listener-manager', 'worker-manager'];
/** They run only in this repository, beside all its packages. */
const TOOLS = ['bench', 'chaos', 'demo'];

const app = process.argv[2];
if (!readdirSync('apps').includes(app)) {
  console.error(`Name the app to build: one of ${readdirSync('apps').join(', ')}.`);
  process.exit(1);
}

if (app === 'console') {
  // Vite reads this, and under a test runner would otherwise bundle React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({ configFile: 'apps/console/vite.config.js', configLoader: 'native' });
} else {
  const entryPoints = { main: `apps/${app}/src/main.ts` };
  if (APPS_WITH_EVENT_LOOPS.includes(app)) entryPoints['loop-main'] = 'libs/service/src/event-loops/loop-main.ts';
  // What standalone loads of a connector app.
  if (existsSync(`apps/${app}/src/app.ts`)) entryPoints.app = `apps/${app}/src/app.ts`;

  await bundle(entryPoints, `dist/apps/${app}`, { withPackages: !TOOLS.includes(app) });
}
