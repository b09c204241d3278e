import { shellWord } from '@millrace/api-client';
import { listenerName } from './live-check';
import type { Sample } from './shop';
import type { Deployment } from './topologies';

export function welcome({ product, afterwards }: Deployment, { shop, warehouse }: Sample, link: string): string {
  return `
Millrace is running at ${product.url}, and describes its API at ${product.url}/docs

Open the console. This link signs you in, once, and "npx millrace console" gives another:
  ${link}

Call it:
  export MILLRACE_URL=${shellWord(product.url)} MILLRACE_TOKEN=${shellWord(product.token)}
  curl -H "Authorization: Bearer $MILLRACE_TOKEN" "$MILLRACE_URL/v1/listeners/${listenerName('orders')}"

Change the shop, and see it in the warehouse:
  psql ${shop.url}
  psql ${warehouse.url}

Ctrl-C stops everything. ${afterwards}

The shop trades every second. Rows in shop/warehouse, compared by checksum:`;
}
