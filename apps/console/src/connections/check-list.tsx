import type { CheckReport } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { TONE_ICONS } from '../ui/notice';
import './connections.css';

const LOOKS = {
  passed: { tone: 'good', words: 'Passed' },
  warning: { tone: 'warn', words: 'Warning' },
  failed: { tone: 'bad', words: 'Failed' },
} as const;

export function CheckList({ report }: { report: CheckReport }): ReactNode {
  const failures = report.checks.filter(({ status }) => status === 'failed').length;
  const verdict =
    failures === 0 ? 'The connection works.' : `${failures === 1 ? 'A check' : `${failures} checks`} failed.`;
  return (
    <div className="checks">
      <h3 role="status" className="toned" data-tone={report.ok ? 'good' : 'bad'}>
        {verdict}
      </h3>
      <ul aria-label="Checks">
        {report.checks.map(({ name, status, message, fix }, index) => {
          const { tone, words } = LOOKS[status];
          const Icon = TONE_ICONS[tone];
          return (
            <li key={index} data-tone={tone}>
              <Icon className="toned" role="img" aria-label={words} />
              <code>{name}</code>
              <div className="notice-text">
                <p>{message}</p>
                {fix && status !== 'passed' && (
                  <p className="notice-fix">
                    <strong>Fix</strong> <span>{fix}</span>
                  </p>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
