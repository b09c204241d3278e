import { formatCount } from '@millrace/api-client';
import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { SearchX } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useQueryParameter } from '../shell/location';
import { Choices } from '../ui/choices';
import { SearchBox } from '../ui/field';
import { EmptyState } from '../ui/page';
import { search, type Troubled, VIEWS } from './arrange';
import { ListenerRow } from './listener-row';

const ROW_HEIGHT = 57;

/** Only the rows in view are drawn, and enough beyond them for the Tab key to move on to. */
function Rows({ rows }: { rows: readonly Troubled[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setTop((list.current?.getBoundingClientRect().top ?? 0) + scrollY));
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollMargin: top,
    useFlushSync: false,
  });
  return (
    <ul ref={list} className="listener-rows" aria-label="Listeners" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start }) => (
        <li
          key={rows[index].listener.id}
          ref={virtualizer.measureElement}
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={rows.length}
          style={{ top: start - top }}
        >
          <ListenerRow {...rows[index]} />
        </li>
      ))}
    </ul>
  );
}

function useSlashToFocus(): RefObject<HTMLInputElement | null> {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === box.current) return;
      event.preventDefault();
      box.current?.focus();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return box;
}

export function ListenerList({ troubled }: { troubled: readonly Troubled[] }): ReactNode {
  const [text, setText] = useQueryParameter('search');
  const [chosen, setChosen] = useQueryParameter('show');
  const box = useSlashToFocus();
  const found = search(troubled, text);
  const views = Object.entries(VIEWS).map(([value, { label, has }]) => ({ value, label, rows: found.filter(has) }));
  const { value, rows } = views.find(({ value }) => value === chosen) ?? views[0];
  const options = views.map(({ value, label, rows }) => ({
    value,
    label: (
      <>
        {label} <span className="muted small">{formatCount(rows.length)}</span>
      </>
    ),
  }));
  return (
    <section className="card">
      <div className="card-head listener-tools row apart">
        <SearchBox ref={box} label="Search listeners" aria-keyshortcuts="/" value={text} onChange={setText} />
        <Choices look="strip" label="Show" options={options} value={value} onChange={setChosen} />
      </div>
      <div className="card-flush">
        {rows.length === 0 ? (
          <EmptyState icon={SearchX} title="No listener matches">
            The search looks at names, connections, tables, topics and error codes.
          </EmptyState>
        ) : (
          <>
            <div className="listener-row listener-heads" aria-hidden>
              <span>Listener</span>
              <span>State</span>
              <div className="way">
                <span>Source</span>
                <span>{rows.some(({ listener }) => listener.flow.topic !== null) && 'Topic'}</span>
                <span>Destination</span>
              </div>
              <span>Changes a second</span>
              <span>Lag</span>
            </div>
            <Rows rows={rows} />
          </>
        )}
      </div>
    </section>
  );
}
