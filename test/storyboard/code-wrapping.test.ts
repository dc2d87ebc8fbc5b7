import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { wrapCode } from '../../src/parts/code/python';

const IOU = 'iou = inter / (areas[best] + areas[others] - inter)';

test.each([
  [IOU, 40, ['iou = inter / (', '    areas[best] + areas[others] - inter)']],
  [IOU, 30, ['iou = inter / (areas[best]', '    + areas[others] - inter)']],
  ['y = f(first(a, b), second(c, d, e), third)', 32, ['y = f(first(a, b),', '    second(c, d, e), third)']],
  [
    'out = [torch.relu(layer(x)) for layer in self.layers if layer.on]',
    44,
    ['out = [torch.relu(layer(x))', '    for layer in self.layers if layer.on]'],
  ],
  [
    'return 0.5 * x * (1 + torch.tanh(0.79788456 * (x + 0.044715 * x**3)))',
    34,
    ['return 0.5 * x * (', '    1 + torch.tanh(0.79788456', '        * (x + 0.044715 * x**3)))'],
  ],
])('%s wraps at %i columns as a programmer would wrap it', (line, columns, rows) => {
  expect(wrapCode(line, columns)).toEqual(rows);
});

test('no width splits a short subscript, or leaves an operator at the end of a row', () => {
  for (const line of [IOU, `order = others[${IOU.slice(6)} <= 0.5]`])
    for (const columns of range(28, 70))
      expect(wrapCode(line, columns)?.join('\n')).not.toMatch(/areas\[\n|[-+/]( \\)?\n/);
});
