import { expect, test } from '@jest/globals';
import { Turnstile } from './turnstile';

const { signal } = new AbortController();

test('turns go in order, pass over one who gave up, and are apart for each server', async () => {
  const turnstile = new Turnstile(1, 600_000);
  const [gaveUp, entered] = [new AbortController(), []];
  const leave = await turnstile.enter('a', signal);
  const abandoned = turnstile.enter('a', gaveUp.signal);
  const visit = async (server, name) => {
    const end = await turnstile.enter(server, signal);
    entered.push(name);
    end();
  };
  const visits = [visit('a', 'second'), visit('a', 'third')];
  await visit('b', 'elsewhere');
  gaveUp.abort(new Error('Stopped.'));
  await expect(abandoned).rejects.toThrow('Stopped.');
  expect(entered).toEqual(['elsewhere']);
  leave();
  await Promise.all(visits);
  expect(entered).toEqual(['elsewhere', 'second', 'third']);
});

test('a turn that is never ended runs out', async () => {
  const turnstile = new Turnstile(1, 5);
  await turnstile.enter('a', signal);
  await expect(turnstile.enter('a', signal)).resolves.toBeInstanceOf(Function);
});
