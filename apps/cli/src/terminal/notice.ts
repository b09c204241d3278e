import { green, red, yellow, type Text } from './text';

export interface Notice {
  /** A warning leaves all well. */
  readonly level: 'error' | 'waiting' | 'warning';
  readonly message: string;
  readonly fix?: string;
}

export const MARKS = { ok: green('✓'), error: red('✗'), waiting: yellow('…'), warning: yellow('!') };

export function noticeLines({ level, message, fix }: Notice, subject: Text = ''): Text[] {
  return [[MARKS[level], ' ', subject, message], ...(fix ? [`  Fix: ${fix}`] : [])];
}
