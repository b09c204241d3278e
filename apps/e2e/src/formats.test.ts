import { describe, test } from '@jest/globals';
import { newerCases } from './formats/newer';
import { recordSample } from './formats/record';
import { newerRegistryCase, registryCase } from './formats/registry';
import { reopeningCases } from './formats/reopen';
import { Sample, SAMPLES } from './formats/samples';
import { unchangedCases } from './formats/unchanged';

const [oldest, newest] = [SAMPLES[0], SAMPLES.at(-1)];

if (process.env.MILLRACE_TEST_RECORD_SAMPLE) {
  test('a new sample is recorded', () => recordSample(new Sample(newest.number + 1)), 20 * 60_000);
} else {
  describe.each(SAMPLES)('sample $number opens whole:', (sample) => {
    reopeningCases(sample);
    registryCase(sample);
  });

  describe('no format has changed since the newest sample (if one has: npm run samples):', () =>
    unchangedCases(newest));

  describe('a newer format is refused by name, and left as it is:', () => {
    newerCases(oldest, newest);
    newerRegistryCase(newest);
  });
}
