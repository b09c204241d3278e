import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { faultsOf } from '../api/faults';
import { Form, OtherFaults } from '../forms/form';
import { previewOf } from '../tables/source';
import { takesManyTables, TopicEditor } from '../tables/topic-editor';
import { Button } from '../ui/button';
import { StepButtons, StepCard, type StepProps, useVetting } from './step';

/** No setting of the later steps can mend these. */
const FINAL_CODES = ['INVALID_CONFIG', 'INVALID_EXPRESSION'];

export function DataStep({ draft, answer, onNext, onBack }: StepProps): ReactNode {
  const { source, answers } = draft;
  const topic = answers.source.config;
  const vetting = useVetting('listener.topic', onNext);
  const mayPass = vetting.error && faultsOf(vetting.error).every(({ code = '' }) => !FINAL_CODES.includes(code));
  const isMany = takesManyTables(source);
  return (
    <Form error={vetting.error} onSubmit={() => vetting.run(previewOf(source, topic))}>
      <StepCard
        title={isMany ? 'Which tables should be synced?' : 'What should be synced?'}
        lead={
          isMany
            ? 'Each goes whole, unless you leave out columns or filter its rows.'
            : `From “${source.connection?.name}”.`
        }
      >
        <TopicEditor
          source={source}
          topic={topic}
          onChange={(config) => answer({ source: { ...answers.source, config } })}
        />
      </StepCard>
      <OtherFaults />
      <StepButtons onBack={onBack}>
        {mayPass && <Button onClick={onNext}>Continue anyway</Button>}
        <Button
          type="submit"
          variant="primary"
          icon={ArrowRight}
          busy={vetting.isPending}
          disabled={isMany && draft.subjects.length === 0}
        >
          Continue
        </Button>
      </StepButtons>
    </Form>
  );
}
