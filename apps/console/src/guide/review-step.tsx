import type { ApiFault } from '@millrace/api-client';
import { isWithin } from '@millrace/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Play, RefreshCw } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { withPaths } from '../editing/fault-paths';
import { NameField } from '../editing/name-field';
import { useCreate } from '../editing/saving';
import { SETTING_PATHS } from '../editing/setting-schemas';
import { DeliveryFields, RuleFields } from '../editing/settings-fields';
import { Fold } from '../forms/fold';
import { Form, OtherFaults } from '../forms/form';
import { listenerPath } from '../shell/location';
import { Button } from '../ui/button';
import { Loading } from '../ui/loaded';
import { useSettled } from '../ui/use-settled';
import { Previewed } from './previewed';
import { StepButtons, StepCard, type StepProps } from './step';

/** For each earlier step, the paths of its fields. */
const STEP_PATHS = [
  ['source', 'listener.connectionAttributes'],
  ['listener.topic'],
  ['destination', 'sync.destination'],
];

export function ReviewStep(props: StepProps & { goTo: (step: number) => void }): ReactNode {
  const { draft, onBack, goTo } = props;
  const { catalog, answers } = draft;
  const [, navigate] = useLocation();
  const [isEnabling, setEnabling] = useState(true);
  const asked = useSettled(
    useMemo(() => draft.preview, [draft]),
    600,
  );
  const preview = useQuery({
    queryKey: ['preview', asked],
    queryFn: ({ signal }) => withPaths(api.preview(asked, { signal }), draft.pathStarts),
    placeholderData: keepPreviousData,
  });
  const create = useCreate('The sync is saved.', () => navigate(listenerPath(draft.name), { replace: true }));
  const save = (enables: boolean): void => {
    setEnabling(enables);
    create.run(draft.parts(enables ? 'Enabled' : 'Disabled'));
  };
  // A preview may answer after the save has failed, and must not hide why.
  const error = create.error ?? preview.error;
  const answer: StepProps['answer'] = (changes) => {
    create.clearError();
    props.answer(changes);
  };
  const checkAgain = (): void => {
    create.clearError();
    void preview.refetch();
  };

  const actionFor = ({ path }: ApiFault): ReactNode => {
    const step = STEP_PATHS.findIndex((paths) => paths.some((parent) => isWithin(path, parent)));
    return (
      <>
        {step >= 0 && (
          <Button small onClick={() => goTo(step)}>
            Change
          </Button>
        )}
        <Button small icon={RefreshCw} busy={preview.isFetching} onClick={checkAgain}>
          Check again
        </Button>
      </>
    );
  };
  const destination = { type: answers.destination.connector.type };
  return (
    <Form error={error} takesFocus={error === create.error} onSubmit={() => save(true)}>
      <StepCard title="Does this look right?" lead="Starting saves all of it, or else nothing.">
        {preview.isPending && <Loading>Trying it against both ends…</Loading>}
        {preview.data && !preview.error && <Previewed preview={preview.data} />}
        <Fold
          title="Delivery and rules"
          note="Where to start, mode, mappings, lookup"
          paths={SETTING_PATHS}
          startsOpen={answers.destination.connector.takesEvents}
        >
          <DeliveryFields catalog={catalog} value={answers.listener} onChange={(listener) => answer({ listener })} />
          <div className="stack step-part">
            <RuleFields
              catalog={catalog}
              isNew
              value={{ ...answers.sync, destination }}
              onChange={(sync) => answer({ sync })}
            />
          </div>
        </Fold>
        <NameField
          hint="Of the listener, and of its sync."
          path="listener.name"
          suggested={draft.suggestedName}
          value={answers.name}
          onChange={(name) => answer({ name })}
        />
      </StepCard>
      <OtherFaults actionFor={actionFor} />
      <StepButtons onBack={onBack}>
        <Button
          busy={create.isPending && !isEnabling}
          disabled={create.isPending && isEnabling}
          onClick={() => save(false)}
        >
          Only save
        </Button>
        <Button
          type="submit"
          variant="primary"
          icon={Play}
          busy={create.isPending && isEnabling}
          disabled={create.isPending && !isEnabling}
        >
          Start syncing
        </Button>
      </StepButtons>
    </Form>
  );
}
