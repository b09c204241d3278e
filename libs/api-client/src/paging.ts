import type { Page, PageQuery } from './types/resources';

const LARGEST_PAGE = 1000;

type ReadPage<Item> = (query: PageQuery) => Promise<Page<Item>>;

/** As in `pagesOf((page) => client.deadLetters('orders', page), 100)`. */
export async function* pagesOf<Item>(read: ReadPage<Item>, limit = LARGEST_PAGE): AsyncGenerator<readonly Item[]> {
  let cursor: string | undefined;
  do {
    const { items, next } = await read({ limit, cursor });
    yield items;
    cursor = next ?? undefined;
  } while (cursor);
}

export async function allOf<Item>(read: ReadPage<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const items of pagesOf(read)) all.push(...items);
  return all;
}
