import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasStatus } from '../api/faults';
import { signInWithToken } from '../api/session';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { TextField } from '../ui/field';
import { ErrorNotice } from '../ui/notice';
import { Card, useTitle } from '../ui/page';
import { linkSignIn } from './link-sign-in';
import logo from './logo.svg';

export function SignIn({ linkError }: { linkError: unknown }): ReactNode {
  useTitle('Sign in');
  const [token, setToken] = useState('');
  const { mutate, isPending, error } = useMutation({ mutationFn: signInWithToken });
  const isRefused = hasStatus(error, 401);
  return (
    <main className="sign-in stack">
      <div className="sign-in-head">
        <img src={logo} alt="" />
        <h1>Sign in to Millrace</h1>
      </div>
      <ErrorNotice error={linkError} />
      <Card>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            linkSignIn.set({ isPending: false });
            mutate(token);
          }}
        >
          <TextField
            label="Token"
            type="password"
            mono
            required
            autoFocus
            hint="MILLRACE_ADMIN_TOKEN, or a token that an admin gave you."
            error={isRefused && 'Millrace does not know this token. It may be incomplete, replaced or revoked.'}
            value={token}
            onChange={setToken}
          />
          <ErrorNotice error={!isRefused && error} />
          <Button type="submit" variant="primary" busy={isPending}>
            Sign in
          </Button>
        </form>
      </Card>
      <div className="stack tight">
        <p className="muted">Or open the link that Millrace printed when it started. This prints a new one:</p>
        <CodeBlock label="the command">millrace console</CodeBlock>
      </div>
    </main>
  );
}
