import { ArrowRight, Stethoscope } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { CheckList } from '../connections/check-list';
import { useCheck } from '../connections/use-check';
import { Form, OtherFaults } from '../forms/form';
import type { Schema } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { Button } from '../ui/button';
import type { Side } from './draft';
import { EndFields } from './end-fields';
import { isBlank, StepButtons, StepCard, type StepProps, useVetting } from './step';

const WORDS = {
  source: {
    title: 'Where do the changes come from?',
    lead: 'Nothing is saved, here or on your servers, before the last step.',
  },
  destination: { title: 'Where should they go?', lead: 'Tables that are missing there are made for you.' },
};

/** Asks for a source or a destination. Its button first checks the connection, and then goes on. */
export function EndStep({ side, draft, answer, onNext, onBack }: StepProps & { side: Side }): ReactNode {
  const end = draft.answers[side];
  const { type, schema, takesEvents } = end.connector;
  const connection = draft.connection(side);
  const taken = draft.takenNames(side);
  const check = useCheck(connection, { for: side === 'source' ? type : side, taken });
  const vetting = useVetting('sync.destination', onNext);
  const report = connection.draft && taken.includes(connection.name) ? undefined : check.report;
  const buttons = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (report) buttons.current?.scrollIntoView({ block: 'nearest' });
  }, [report]);

  const hasSettings = side === 'destination' && (!isBlank(end.config) || (schema as Schema).required !== undefined);
  const goOn = (): void => vetting.run(hasSettings ? draft.preview : undefined);
  const runCheck = (): void => {
    vetting.reset();
    check.run();
  };
  return (
    <Form error={vetting.error ?? check.error} onSubmit={report?.ok ? goOn : runCheck}>
      <StepCard {...WORDS[side]} {...(takesEvents && { lead: 'It gets every change, as an event.' })}>
        <EndFields {...{ draft, side }} onChange={(changed) => answer({ [side]: changed })} />
        {side === 'destination' && (
          <section className="stack step-part" aria-label="Where in it">
            <SchemaFields
              key={type}
              schema={schema}
              path="sync.destination"
              foldTitle="More about the destination"
              value={end.config}
              onChange={(config) => answer({ destination: { ...end, config } })}
            />
          </section>
        )}
        {report && <CheckList report={report} />}
      </StepCard>
      <OtherFaults />
      <div ref={buttons} className="step-end">
        <StepButtons onBack={onBack}>
          {report && !report.ok && <Button onClick={goOn}>Continue anyway</Button>}
          <Button
            type="submit"
            variant="primary"
            icon={report?.ok ? ArrowRight : Stethoscope}
            busy={check.isPending || vetting.isPending}
            disabled={connection.name === ''}
          >
            {report ? (report.ok ? 'Continue' : 'Check again') : 'Check the connection'}
          </Button>
        </StepButtons>
      </div>
    </Form>
  );
}
