import { ApiError, type JsonObject, type PreviewBody } from '@millrace/api-client';
import { isWithin } from '@millrace/contracts';
import { useMutation } from '@tanstack/react-query';
import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { api } from '../api/client';
import { Button } from '../ui/button';
import { Card } from '../ui/page';
import type { Answers, Draft } from './draft';

export interface StepProps {
  readonly draft: Draft;
  readonly answer: (changes: Partial<Answers>) => void;
  readonly onNext: () => void;
  readonly onBack?: () => void;
}

/** Takes the focus as it appears, so that the keyboard and a screen reader go on from its top. */
export function StepCard({ title, lead, children }: { title: string; lead: string; children: ReactNode }): ReactNode {
  const heading = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <Card
      title={
        <span ref={heading} tabIndex={-1}>
          {title}
        </span>
      }
      lead={lead}
    >
      {children}
    </Card>
  );
}

export function StepButtons({ onBack, children }: Pick<StepProps, 'onBack'> & { children: ReactNode }): ReactNode {
  return (
    <div className="form-buttons">
      {onBack && (
        <span className="back">
          <Button icon={ArrowLeft} onClick={onBack}>
            Back
          </Button>
        </span>
      )}
      {children}
    </div>
  );
}

interface Vetting {
  readonly run: (body: PreviewBody | undefined) => void;
  readonly reset: () => void;
  readonly isPending: boolean;
  readonly error: Error | null;
}

/** Goes on unless a preview finds fault with this step's fields. All others are for the review to show. */
export function useVetting(path: string, onNext: () => void): Vetting {
  const { mutate, ...rest } = useMutation({
    mutationFn: (body: PreviewBody) =>
      api.preview(body).catch((error: unknown) => {
        if (!(error instanceof ApiError)) throw error;
        const own = error.errors.filter((fault) => isWithin(fault.path, path));
        if (own.length > 0) throw new ApiError(error.kind, error.status, own[0], own);
      }),
  });
  return { ...rest, run: (body) => (body ? mutate(body, { onSuccess: onNext }) : onNext()) };
}

export const isBlank = (config: JsonObject): boolean => Object.keys(config).length === 0;
