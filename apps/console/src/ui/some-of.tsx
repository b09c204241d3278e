import { formatCount } from '@millrace/api-client';
import { Fragment, type ReactNode } from 'react';

interface Props<Item> {
  readonly items: readonly Item[];
  readonly most: number;
  readonly children: (item: Item) => ReactNode;
}

/** The first few in a line, and how many more there are. */
export function SomeOf<Item>({ items, most, children }: Props<Item>): ReactNode {
  return (
    <>
      {items.slice(0, most).map((item, index) => (
        <Fragment key={index}>
          {index > 0 && ', '}
          {children(item)}
        </Fragment>
      ))}
      {items.length > most && ` and ${formatCount(items.length - most)} more`}
    </>
  );
}
