import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, MillraceError, type ConnectorApp } from '@millrace/contracts';

export const BUILT_APPS = join(import.meta.dirname, '..');
const SUFFIX = '-connector';

export const bundledConnectorApps = (): string[] => readdirSync(BUILT_APPS).filter((app) => app.endsWith(SUFFIX));

const bundledNames = (): string[] => bundledConnectorApps().map((app) => app.slice(0, -SUFFIX.length));

function fileOf(given: string): string {
  if (bundledNames().includes(given)) return join(BUILT_APPS, given + SUFFIX, 'app.js');
  const manifest = resolve(given, 'package.json');
  if (!existsSync(manifest)) return resolve(given);
  const { main = 'index.js' } = JSON.parse(readFileSync(manifest, 'utf8')) as { main?: string };
  return resolve(given, main);
}

/** `given` is the name of a connector app that was built with this one, a project's folder, or a module. */
export async function loadApp(given: string): Promise<ConnectorApp> {
  const refusal = (cause: string, fix?: string): MillraceError =>
    new MillraceError('CONNECTOR_APP_INVALID', `The connector app ${given}: ${cause}`, { fix });
  let file: string;
  try {
    file = fileOf(given);
  } catch (error) {
    throw refusal(`its package.json cannot be read: ${messageOf(error)}`, 'Mend that file, or give the module itself.');
  }
  if (!existsSync(file) || !statSync(file).isFile()) {
    const named = bundledNames().map((name) => `${name}, `);
    throw refusal(
      `there is no module ${file}.`,
      `Give ${named.join('')}the folder of a project that has been built, or a module.`,
    );
  }
  const { default: app } = (await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw refusal(`it cannot be loaded: ${messageOf(error)}`);
  })) as { default?: ConnectorApp };
  if (typeof app !== 'object' || !app)
    throw refusal('it has no default export of {name, connections, sources, destinations}.');
  return app;
}
