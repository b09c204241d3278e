import { expect, test } from '@jest/globals';
import { Session } from '@millrace/postgres-client';
import { createDatabase, testPostgres } from '@millrace/testing';
import { rowOf } from '@millrace/values';
import { OwnAnswers } from './own-answers';

test('a recent answer is still known as its own when the memory of answers has filled', async () => {
  const answers = new OwnAnswers(undefined, '');
  answers.stage('1', { row: Buffer.alloc(17 * 1024 * 1024) });
  answers.stage('2', { row: rowOf(['first answer']) });
  await answers.remember();
  answers.stage('3', { row: rowOf(['another']) });
  await answers.remember();
  expect(answers.get('2').row).toEqual(rowOf(['first answer']));
});

/** As version 1 of a destination has it. Every later release must open this, so never edit it. */
const SAMPLE = `
  create table answers (number bigint generated always as identity primary key, at bigint not null, answers text not null);
  insert into answers (at, answers) values
    (1799000000000000, '[["t:1","AAJ0AAAAATF0AAAABXBsYWlu",null,null]]'),
    (1799000001000000, '[["t:2","AAJ0AAAAATJ0AAAABW5ld2Vy",{"inputs":{},"targets":{"said":null}},"AAJ0AAAAATJ0AAAABW9sZGVy"]]')`;

test('the answers that an earlier release stored are known again', async () => {
  const database = await createDatabase((await testPostgres()).url);
  await database.query(SAMPLE);
  const answers = await Session.with({ url: database.url }, {}, (session) => OwnAnswers.open(session, 'answers'));
  await database.drop();
  expect([answers.get('t:1'), answers.get('t:2')]).toEqual([
    { row: rowOf(['1', 'plain']), atMicros: 1799000000000000 },
    {
      row: rowOf(['2', 'newer']),
      earlier: rowOf(['2', 'older']),
      witness: { inputs: {}, targets: { said: null } },
      atMicros: 1799000001000000,
    },
  ]);
}, 600_000);
