import { capitalized, type Token } from '@millrace/api-client';
import type { Role } from '@millrace/contracts';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { announce, refresh } from '../api/queries';
import { useMe } from '../api/session';
import { Button } from '../ui/button';
import { Choices } from '../ui/choices';
import { CodeBlock } from '../ui/code';
import { ConfirmDialog, Dialog } from '../ui/dialog';
import { TextField } from '../ui/field';

export const ROLE_POWERS: Record<Role, string> = {
  viewer: 'Read state and config, and never the values of rows',
  operator: 'See rows, and manage listeners, syncs and jobs',
  admin: 'Do everything, with connections, topics and tokens too',
};

const ROLES = Object.entries(ROLE_POWERS).map(([role, hint]) => ({
  value: role as Role,
  label: capitalized(role),
  hint,
}));

interface Props {
  readonly token: Token;
  readonly onIssued: (token: Token) => void;
  readonly onClose: () => void;
}

export function NewToken({
  tokens,
  onIssued,
  onClose,
}: Omit<Props, 'token'> & { tokens: readonly Token[] }): ReactNode {
  const [typed, setTyped] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const create = async (): Promise<void> => {
    const name = typed.trim();
    // A PUT would revoke the token that has this name.
    if (tokens.some((other) => other.name === name))
      throw new Error(`There is a token “${name}” already. Choose another name, or replace that one.`);
    onIssued(await api.tokens.put(name, { role }));
    await refresh();
  };
  return (
    <ConfirmDialog title="New token" action="Create" onConfirm={create} onClose={onClose}>
      <TextField
        label="Name"
        hint="Who or what will use it."
        required
        pattern=".*[^\s.].*"
        maxLength={200}
        value={typed}
        onChange={setTyped}
      />
      <Choices label="Role" look="list" options={ROLES} value={role} onChange={setRole} />
    </ConfirmDialog>
  );
}

export function ChangeRole({ token, onClose }: Props): ReactNode {
  const [role, setRole] = useState(token.role);
  const save = (): Promise<void> => api.tokens.patch(token.name, { role }).then(() => announce('The role is changed.'));
  return (
    <ConfirmDialog title={`Change the role of ${token.name}`} action="Save" onConfirm={save} onClose={onClose}>
      <Choices label="Role" look="list" options={ROLES} value={role} onChange={setRole} />
    </ConfirmDialog>
  );
}

export function ReplaceToken({ token, onIssued, onClose }: Props): ReactNode {
  const replace = async (): Promise<void> => onIssued(await api.tokens.put(token.name, { role: token.role }));
  return (
    <ConfirmDialog title={`Replace ${token.name}?`} action="Replace" danger onConfirm={replace} onClose={onClose}>
      <p>The present token stops working at once, and you get a new one with the same name and role.</p>
    </ConfirmDialog>
  );
}

export function RevokeToken({ token, onClose }: Props): ReactNode {
  const isMine = useMe().name === token.name;
  const revoke = (): Promise<void> => api.tokens.delete(token.name).then(() => announce('The token is revoked.'));
  return (
    <ConfirmDialog title={`Revoke ${token.name}?`} action="Revoke" danger onConfirm={revoke} onClose={onClose}>
      <p>It stops working at once, and whoever signed in with it is signed out{isMine && ', which includes you'}.</p>
    </ConfirmDialog>
  );
}

export function ShowToken({ token, onClose }: Omit<Props, 'onIssued'>): ReactNode {
  return (
    <Dialog title={`The token of ${token.name}`} onClose={onClose}>
      <p>Copy it now. Millrace keeps only its hash, and cannot show it again.</p>
      <CodeBlock label="the token">{token.token ?? ''}</CodeBlock>
      <div className="row end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
