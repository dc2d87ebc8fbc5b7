import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, succeeded } from '../probe/harness';

test("every cure's lines agree with the plain call, where inputs change and results are kept", async () => {
  const { stdout } = await succeeded(new Folder().python(join(PACKAGE_ROOT, 'test/gpu/pasted_lines.py')));
  const faults = Object.entries(JSON.parse(stdout));
  expect(faults.length).toBeGreaterThan(20);
  expect(faults.filter(([, fault]) => fault)).toEqual([]);
});
