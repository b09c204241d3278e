import { expect, test } from '@jest/globals';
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
