import { capitalized, type Token } from '@millrace/api-client';
import { KeyRound, Pencil, Plus, RefreshCw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { useLive } from '../api/queries';
import { useMe } from '../api/session';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Card, EmptyState, Page } from '../ui/page';
import { type Column, Table } from '../ui/table';
import { ChangeRole, NewToken, ReplaceToken, RevokeToken, ROLE_POWERS, ShowToken } from './token-dialogs';

const DEEDS = {
  'Change role': { icon: Pencil, Dialog: ChangeRole },
  Replace: { icon: RefreshCw, Dialog: ReplaceToken },
  Revoke: { icon: Trash2, Dialog: RevokeToken },
};
type Deed = keyof typeof DEEDS;

export function TokensPage(): ReactNode {
  const query = useLive(['tokens'], (options) => api.tokens.all(options), 10_000);
  const me = useMe();
  const [asked, ask] = useState<{ deed: Deed; token: Token } | 'new'>();
  const [issued, setIssued] = useState<Token>();
  const dialog = { onClose: () => ask(undefined), onIssued: setIssued };
  const Asked = typeof asked === 'object' && DEEDS[asked.deed].Dialog;
  // To replace one's own token would end the session before the new one could be copied.
  const deedsFor = ({ name }: Token): Deed[] =>
    name === me.name ? ['Change role', 'Revoke'] : ['Change role', 'Replace', 'Revoke'];
  const columns: Column<Token>[] = [
    {
      title: 'Name',
      cell: ({ name }) => (
        <span className="row">
          <strong>{name}</strong>
          {name === me.name && <Badge tone="info">You</Badge>}
        </span>
      ),
    },
    { title: 'Role', cell: ({ role }) => capitalized(role) },
    { title: 'May', wideOnly: true, cell: ({ role }) => <span className="muted">{ROLE_POWERS[role]}</span> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (token) => (
        <div className="row">
          {deedsFor(token).map((deed) => (
            <IconButton
              key={deed}
              small
              icon={DEEDS[deed].icon}
              label={`${deed}: ${token.name}`}
              onClick={() => ask({ deed, token })}
            />
          ))}
        </div>
      ),
    },
  ];
  return (
    <Page
      title="Tokens"
      lead="A token lets a person or a program use the console, the command line and the API."
      actions={
        <Button variant="primary" icon={Plus} disabled={!query.data} onClick={() => ask('new')}>
          New token
        </Button>
      }
    >
      <Loaded query={query}>
        {(tokens) => (
          <Card flush>
            {tokens.length > 0 ? (
              <Table label="Tokens" columns={columns} rows={tokens} rowKey={({ name }) => name} />
            ) : (
              <EmptyState icon={KeyRound} title="Only the admin token exists">
                Give each person and program a token of their own. The record of changes then says who did what.
              </EmptyState>
            )}
          </Card>
        )}
      </Loaded>
      {asked === 'new' && <NewToken tokens={query.data ?? []} {...dialog} />}
      {Asked && <Asked token={asked.token} {...dialog} />}
      {issued && !asked && <ShowToken token={issued} onClose={() => setIssued(undefined)} />}
    </Page>
  );
}
