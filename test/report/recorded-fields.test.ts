import { expect, test } from 'vitest';
import { formatPage } from '../../src/report/html/page';
import { formatJson } from '../../src/report/json';
import { formatReport } from '../../src/report/terminal';
import { measurement } from '../recording/documents';
import { reportOf } from './results';

test.each([
  [{ firstCallMs: 250 }, 'First call', '250 ms'],
  [{ memory: { callMiB: 2, peakMiB: 77 } }, 'Peak in all', '77 MiB'],
  [{ conditions: { otherProcesses: 0 } }, 'Other processes', '0'],
  [{ software: { tf32Cudnn: false } }, 'TF32 in cuDNN', 'off'],
])('the recorded field %j reaches the terminal, the page and the JSON', (fields, label, value) => {
  const results = reportOf(measurement(undefined, fields));
  expect(formatReport(results)).toMatch(new RegExp(`^ +${label} +${value}$`, 'm'));
  expect(formatPage(results)).toMatch(new RegExp(`>${label}</th><td[^>]*>${value}<`));
  expect(JSON.parse(formatJson(results)).results).toMatchObject([fields]);
  expect(formatReport(reportOf(measurement()))).not.toContain(label);
});
