import type { Connection, JsonObject } from '@millrace/api-client';
import { Stethoscope } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { useMay } from '../api/session';
import { type Catalog, connectorOf, freeName, namesOf, purposeOf, useCatalog } from '../editing/catalog';
import { NameField } from '../editing/name-field';
import { useCreate, useSave } from '../editing/saving';
import { StoredEditor } from '../editing/stored-editor';
import { Form, OtherFaults } from '../forms/form';
import { changed, textOf } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { HasStoredSecrets } from '../forms/secret-field';
import { lookOf } from '../flow/connector-look';
import { useName } from '../shell/location';
import { Badge } from '../ui/badge';
import { Button, LinkButton } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Card, Page } from '../ui/page';
import { nameFor } from './attachment';
import { CheckList } from './check-list';
import { ConnectorChoice } from './connector-choice';
import { useCheck } from './use-check';

const BACK = { href: '/connections', label: 'Connections' };

const bodyOf = (connection: Connection): JsonObject => changed(connection, { name: undefined });

function Editor({ catalog, stored }: { catalog: Catalog; stored?: Connection }): ReactNode {
  const [, navigate] = useLocation();
  const [isOperator, isAdmin] = [useMay('operator'), useMay('admin')];
  const types = catalog.connectors.filter(({ kind }) => kind === 'connection');
  const [draft, setDraft] = useState<JsonObject>(stored ? bodyOf(stored) : { type: types[0].type });
  const [typedName, setTypedName] = useState('');
  const type = textOf(draft.type);
  const schema = connectorOf(catalog, 'connection', type)?.schema ?? {};
  const taken = stored ? undefined : namesOf(catalog.connections);
  const suggested = freeName(nameFor(draft, schema), taken ?? []);
  const name = stored?.name ?? (typedName.trim() || suggested);

  const check = useCheck({ name, draft: isAdmin ? draft : undefined }, { taken, for: purposeOf(catalog, name) });
  const done = (): void => navigate(BACK.href);
  const [create, save] = [useCreate('The connection is saved.', done), useSave(done)];
  const write = stored ? save : create;
  const [lastAsked, setLastAsked] = useState<'check' | 'write'>('check');
  const submit = (): void => {
    setLastAsked('write');
    const part = { kind: 'connection', name, body: draft } as const;
    if (stored) save.run([{ ...part, opened: bodyOf(stored), reread: () => api.connections.get(name).then(bodyOf) }]);
    else create.run([part]);
  };
  const runCheck = (): void => {
    setLastAsked('check');
    check.run();
  };
  return (
    <Page
      title={stored?.name ?? 'Add a connection'}
      badge={stored && <Badge>{lookOf(type).title}</Badge>}
      back={BACK}
      narrow
    >
      <Form error={lastAsked === 'check' ? check.error : write.error} onSubmit={submit}>
        <Card>
          <fieldset className="stack" disabled={!isAdmin}>
            {!stored && (
              <ConnectorChoice label="Type" connectors={types} value={type} onChange={(type) => setDraft({ type })} />
            )}
            <HasStoredSecrets value={stored !== undefined}>
              <SchemaFields key={type} schema={schema} path="connection" value={draft} onChange={setDraft} />
            </HasStoredSecrets>
            {!stored && (
              <NameField path="connection.name" suggested={suggested} value={typedName} onChange={setTypedName} />
            )}
          </fieldset>
          {!isAdmin && <p className="muted">Only an admin can change a connection.</p>}
          {check.report && <CheckList report={check.report} />}
        </Card>
        <OtherFaults />
        <div className="form-buttons">
          {isOperator && (
            <span className="back">
              <Button icon={Stethoscope} busy={check.isPending} onClick={runCheck}>
                Check
              </Button>
            </span>
          )}
          {isAdmin && <LinkButton href={BACK.href}>Cancel</LinkButton>}
          {isAdmin && (
            <Button type="submit" variant="primary" busy={write.isPending}>
              Save
            </Button>
          )}
        </div>
      </Form>
      {save.dialog}
    </Page>
  );
}

function Adder(): ReactNode {
  return <Loaded query={useCatalog()}>{(catalog) => <Editor catalog={catalog} />}</Loaded>;
}

/** Adds a connection, or edits the one that the address names. */
export default function ConnectionPage(): ReactNode {
  const isNew = useName() === '';
  return isNew ? <Adder /> : <StoredEditor kind="connection" Editor={Editor} />;
}
