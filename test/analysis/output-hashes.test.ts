import { expect, test } from 'vitest';
import { listRunResults } from '../../src/report/report';
import { fullMeasurement, reportOf } from '../report/results';

test.each([
  ['the same code', 'w1', { sha256: 'o2' }, 'different', 'output-differs'],
  ['other code', 'w2', { sha256: 'o2' }, 'different', 'unverified'],
  ['the same code under a newer probe', 'w1', { sha256: 'o2', hashesAll: true }, 'unknown', 'same'],
  ['other code under a newer probe', 'w2', { sha256: 'o2', hashesAll: true }, 'unknown', 'unverified'],
  [
    'other code with an equal hash under a newer probe',
    'w2',
    { sha256: 'o1', hashesAll: true },
    'same',
    'same',
  ],
])('the output of %s, recorded apart', (_, fingerprint, hash, output, work) => {
  const other = fullMeasurement(20, { fingerprint }, { output: { check: 'matches', ...hash } });
  const { comparison } = listRunResults(reportOf(fullMeasurement(40), other))[1];
  expect(comparison).toMatchObject({ work, likeness: { output } });
});
