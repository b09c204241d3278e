import { join } from 'node:path';
import { MillraceError } from '@millrace/contracts';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { RequestHandler } from 'express';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "connect-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

const SAFETY_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

const DOCS = /^\/docs(\/|$)/i;
const API = /^\/v1(\/|$)/i;
const NO_PAGE = /^\/(v1|docs|assets|openapi\.json)(\/|$)/i;

export const safetyHeaders: RequestHandler = ({ path }, response, next) => {
  // Swagger UI cannot do without inline styles.
  const styles = DOCS.test(path) ? "'self' 'unsafe-inline'" : "'self'";
  response.set({ ...SAFETY_HEADERS, 'Content-Security-Policy': `${POLICY}; style-src ${styles}` });
  if (API.test(path)) response.set('Cache-Control', 'no-store');
  next();
};

/** The page routes by its path, so each address that a browser opens gets the page itself. */
export function serveConsole(app: NestExpressApplication, root: string): void {
  // These are named by their content.
  app.useStaticAssets(join(root, 'assets'), { prefix: '/assets', immutable: true, maxAge: '1y', redirect: false });
  const page: RequestHandler = ({ method, path, headers }, response, next) => {
    if (NO_PAGE.test(path) || (method !== 'GET' && method !== 'HEAD')) return next();
    const isPage = path === '/' || headers.accept?.includes('text/html');
    response.vary('Accept');
    response.sendFile(isPage ? 'index.html' : path, { root, headers: { 'Cache-Control': 'no-cache' } }, (error) => {
      if (!error || response.headersSent) return;
      const fix = 'Run "npm run build". The API works without it, and is described at /docs.';
      next(isPage ? new MillraceError('NOT_FOUND', 'The console has not been built.', { fix }) : undefined);
    });
  };
  app.use(page);
}
