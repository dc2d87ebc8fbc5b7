import { expect, test } from 'vitest';
import { wrapCode } from '../../src/parts/code/python';
import { Folder, succeeded } from './harness';

const LINES = [
  'total = first_term + second_term * third_term - fourth_term / 1.5e-3 + fifth_term',
  'y = model(x, mask=mask[:, None], names={"a, b": (1, 2)}).logits.float().softmax(-1)',
  'print("a (string, with # signs", \'it\\\'s, too\', f"{x:>3} y")  # and a comment, (which is long)',
  'first_result, second_result, third_result = self.encoder.layers.attention.output(x)',
  'with torch.no_grad(), torch.autocast("cuda"): y = model(x) if ready else None',
];

const COMPARE = `
import ast, json
for line, rows in json.load(open("pairs.json")):
    assert ast.dump(ast.parse(line)) == ast.dump(ast.parse("\\n".join(rows))), rows
`;

test('Python reads a wrapped line as it reads the line, at any width', async () => {
  const widths = Array.from({ length: 40 }, (_, at) => 32 + at);
  const pairs = LINES.flatMap((line) => widths.map((width) => [line, wrapCode(line, width), width] as const));
  expect(pairs.filter(([, rows, width]) => !rows?.every((row) => row.length <= width))).toEqual([]);
  const folder = new Folder();
  folder.write('pairs.json', JSON.stringify(pairs.map((it) => it.slice(0, 2))));
  await succeeded(folder.python('-c', COMPARE));
});
