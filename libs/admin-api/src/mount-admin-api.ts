import type { NestExpressApplication } from '@nestjs/platform-express';
import { SwaggerModule } from '@nestjs/swagger';
import type { RequestHandler } from 'express';
import { requireToken, tokenOf } from './http/bearer-token';
import { MAX_BODY_BYTES, MAX_CONFIG_BYTES, takesWholeConfig } from './http/json-body';
import { describeApi } from './http/openapi';
import { ProblemFilter } from './http/problem.filter';
import { RoleGuard } from './http/role.guard';
import { safetyHeaders, serveConsole } from './http/serve-console';
import { ADMIN_API_OPTIONS, type AdminApiOptions } from './options';
import { BUILT_CONSOLE } from './package-files';
import { Sessions } from './resources/sessions';

/** For an app made with `bodyParser: false`, before it listens. */
export function mountAdminApi(app: NestExpressApplication): void {
  const options = app.get<symbol, AdminApiOptions>(ADMIN_API_OPTIONS);
  // A request that needs the store meets its outage by itself.
  const learnOfApps: RequestHandler = (_request, _response, next) =>
    options.apps
      .refresh()
      .catch(() => undefined)
      .then(() => next());
  app.disable('x-powered-by');
  app.use(safetyHeaders);
  app.use('/v1', requireToken(app.get(Sessions)), learnOfApps);
  serveConsole(app, options.consoleDir ?? BUILT_CONSOLE);
  app.useGlobalGuards(new RoleGuard());
  // Whatever the content type says: plain `curl -d` calls its body a form.
  app.useBodyParser('raw', { type: takesWholeConfig, limit: MAX_CONFIG_BYTES });
  app.useBodyParser('raw', { type: (request) => !takesWholeConfig(request), limit: MAX_BODY_BYTES });
  app.useGlobalFilters(new ProblemFilter());
  // The document needs no token, and without one it has the built-in types alone.
  const { connectors } = options;
  const describeAllTypes: RequestHandler = async (request, response, next) => {
    const token = tokenOf(request);
    if (!token || !(await app.get(Sessions).identify(token))) return next();
    await options.apps.refresh();
    response.set('Cache-Control', 'no-store').json(describeApi(app, options.connectors));
  };
  app.getHttpAdapter().getInstance().get('/openapi.json', describeAllTypes);
  SwaggerModule.setup('docs', app, () => describeApi(app, connectors), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Millrace API',
    // By default the page would send the document to an outside validator.
    swaggerOptions: { validatorUrl: null },
  });
}
