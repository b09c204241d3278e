import { signInLink } from '@millrace/api-client';
import type { Context } from './shell/command';
import { connect } from './shell/find-api';

export async function printConsoleLink({ io, terminal }: Context): Promise<void> {
  const url = await signInLink(connect(io));
  terminal.answer({ url }, () => [url]);
}
