import type { Connector } from '@millrace/api-client';
import { Check } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import { useMay } from '../api/session';
import { type Catalog, useCatalog } from '../editing/catalog';
import { useQueryParameter } from '../shell/location';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { DataStep } from './data-step';
import { type Answers, blankEnd, Draft, type End, savedFor, type Side } from './draft';
import { EndStep } from './end-step';
import { ReviewStep } from './review-step';
import './guide.css';

const TITLES = ['Source', 'Data', 'Destination', 'Review'];

interface StepsProps {
  readonly draft: Draft;
  readonly current: number;
  readonly reached: number;
  readonly goTo: (step: number) => void;
}

function Steps({ draft, current, reached, goTo }: StepsProps): ReactNode {
  const [first, ...others] = draft.subjects;
  const subjects = others.length > 0 ? `${first} +${others.length}` : first;
  const summaries = [draft.connection('source').name, subjects, draft.connection('destination').name];
  return (
    <nav aria-label="Steps">
      <ol className="steps">
        {TITLES.map((title, step) => (
          <li key={title}>
            <button
              type="button"
              aria-current={step === current && 'step'}
              disabled={step > reached}
              onClick={() => goTo(step)}
            >
              <span className="step-mark" data-done={step < reached || undefined} aria-hidden>
                {step < reached ? <Check /> : step + 1}
              </span>
              <span className="step-words">
                {title} {step < reached && <span className="small muted clipped">{summaries[step]}</span>}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

function firstEnd(catalog: Catalog, side: Side, mayAdd: boolean): End {
  const connectors = catalog.connectors.filter(({ kind }) => kind === side);
  const isUsable = (connector: Connector): boolean => mayAdd || savedFor(catalog, connector).length > 0;
  return blankEnd(catalog, connectors.find(isUsable) ?? connectors[0], mayAdd);
}

function Guide({ catalog }: { catalog: Catalog }): ReactNode {
  const mayAdd = useMay('admin');
  const [answers, setAnswers] = useState<Answers>(() => ({
    source: firstEnd(catalog, 'source', mayAdd),
    destination: firstEnd(catalog, 'destination', mayAdd),
    name: '',
    listener: {},
    sync: {},
  }));
  const draft = useMemo(() => new Draft(catalog, answers), [catalog, answers]);

  // The step is in the address so that the browser's Back goes back one. The answers, which hold secrets, are not.
  const [, navigate] = useLocation();
  const [reached, setReached] = useState(0);
  const current = Math.min(Math.max(parseInt(useQueryParameter('step')[0]) - 1 || 0, 0), reached);
  const goTo = (step: number): void => navigate(`/new?step=${step + 1}`);
  const props = {
    draft,
    answer: (changes: Partial<Answers>): void => {
      setAnswers((old) => ({ ...old, ...changes }));
      setReached(current);
    },
    onNext: (): void => {
      setReached(Math.max(reached, current + 1));
      goTo(current + 1);
    },
    onBack: current > 0 ? () => goTo(current - 1) : undefined,
  };
  return (
    <>
      <Steps {...{ draft, current, reached, goTo }} />
      {current === 0 && <EndStep side="source" {...props} />}
      {current === 1 && <DataStep {...props} />}
      {current === 2 && <EndStep side="destination" {...props} />}
      {current === 3 && <ReviewStep {...props} goTo={goTo} />}
    </>
  );
}

export default function GuidePage(): ReactNode {
  return (
    <Page title="New sync" narrow>
      <Loaded query={useCatalog()}>{(catalog) => <Guide catalog={catalog} />}</Loaded>
    </Page>
  );
}
