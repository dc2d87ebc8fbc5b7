import { expect, test } from 'vitest';
import { harnessOf, NOT_RUNNABLE, PRINTED } from '../gpu/samples-cases';

test('the GPU tests have a program round every sample but the commands for a shell', () => {
  expect(PRINTED.filter((it) => !harnessOf(it)).map(([name]) => name)).toEqual(NOT_RUNNABLE);
});
