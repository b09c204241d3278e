import type { MillraceClient } from './client';

/** A link to the console that signs a browser in as the client's token, once. */
export async function signInLink(client: MillraceClient): Promise<string> {
  const { path } = await client.createSignInCode();
  // No browser opens the address that stands for all of a machine's.
  return client.transport.url.replace(/\/\/(0\.0\.0\.0|\[::\])(?=[:/]|$)/, '//localhost') + path;
}
