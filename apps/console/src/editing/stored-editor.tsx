import type { ReactNode } from 'react';
import { NotFound } from '../shell/dead-ends';
import { useName } from '../shell/location';
import { Loaded } from '../ui/loaded';
import { type Catalog, useCatalog } from './catalog';

type Kind = 'connection' | 'sync' | 'listener';

interface Props<Of extends Kind> {
  readonly kind: Of;
  readonly Editor: (props: { catalog: Catalog; stored: Catalog[`${Of}s`][number] }) => ReactNode;
}

/** The editor of what the address names, if there is such a thing. */
export function StoredEditor<Of extends Kind>({ kind, Editor }: Props<Of>): ReactNode {
  const name = useName();
  const editor = (catalog: Catalog): ReactNode => {
    const rows: readonly Catalog[`${Of}s`][number][] = catalog[`${kind}s`];
    const stored = rows.find((row) => row.name === name);
    if (stored) return <Editor key={name} {...{ catalog, stored }} />;
    return <NotFound>{`There is no ${kind} named “${name}”.`}</NotFound>;
  };
  return <Loaded query={useCatalog()}>{editor}</Loaded>;
}
