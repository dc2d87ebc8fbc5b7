import { test } from 'vitest';
import { ADVICE, expectAdvice } from '../support/expected-causes';
import { recordMany, WORKLOADS } from './recording';

test('each fact that a cure needs is recorded, and decides the advice', async () => {
  const file = WORKLOADS.replace('workloads.py', 'advice_workloads.py');
  const runs = Object.keys(ADVICE).map((name) => [
    name,
    ['--workload', `${file}:${name}`, '--samples', '20'],
  ]);
  const analyzed = await recordMany(Object.fromEntries(runs));
  for (const name of Object.keys(ADVICE)) expectAdvice(analyzed(name), name);
});
