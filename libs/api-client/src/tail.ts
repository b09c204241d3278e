import type { MillraceClient } from './client';
import type { TailPage, TailQuery } from './types/rows';

/** Gives each page of a listener's tail, empty ones too, until the signal is aborted or a call fails. */
export async function* followTail(
  client: MillraceClient,
  listener: string,
  query: TailQuery = {},
  signal?: AbortSignal,
): AsyncGenerator<TailPage> {
  for (let { cursor } = query; !signal?.aborted;) {
    let page: TailPage;
    try {
      page = await client.tail(listener, { ...query, cursor }, { signal });
    } catch (error) {
      if (signal?.aborted) return;
      throw error;
    }
    yield page;
    cursor = page.next;
  }
}
