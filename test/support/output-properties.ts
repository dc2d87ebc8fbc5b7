import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../recording/documents';
import type { Folder } from '../probe/harness';
import { inPython } from '../probe/stand-ins';

type Table = number[][];

/** Keeps bf16's eight bits. */
function rounded(value: number): number {
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(value) || 1)) - 7);
  return Math.round(value / unit) * unit;
}

/** Normal values from a seed. */
function normals(seed: number): () => number {
  let state = seed;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** Where the large entries stand among the others. */
const PLACES: Record<string, (row: number, column: number) => boolean> = {
  none: () => false,
  one: (row, column) => row + column === 0,
  diagonal: (row, column) => row === column,
  causal: (row, column) => column > row,
  column: (_, column) => column === 1,
  row: (row) => row === 1,
  'all but a column': (_, column) => column > 0,
};

const anyOutput = fc.record({
  seed: fc.integer({ min: 1000, max: 2 ** 30 }),
  rows: fc.integer({ min: 12, max: 24 }),
  columns: fc.integer({ min: 4, max: 12 }),
  size: fc.constantFrom(1e-6, 1, 300),
  place: fc.constantFrom(...Object.keys(PLACES)),
  large: fc.constantFrom(-1e9, -1e4, 4096, 1e20),
  isMask: fc.boolean(),
});

/** The plain output and the cured one, whose values err by `noise` times their size before they are rounded. */
function sides(output: typeof anyOutput extends fc.Arbitrary<infer Of> ? Of : never, noise: number): Table[] {
  const { seed, rows, columns, size, place, large, isMask } = output;
  const normal = normals(seed);
  const cells = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const isLarge = PLACES[place](row, column);
      const value = size * (isLarge ? large * (isMask ? 1 : 1 + Math.abs(normal())) : normal());
      return [value, rounded(isLarge ? value : value + size * noise * normal())];
    }),
  );
  return [0, 1].map((side) => cells.map((row) => row.map((cell) => cell[side])));
}

const DETECTIONS: Table = Array.from({ length: 40 }, (_, at) => [
  at * 0.7,
  at * 20.1,
  1900 - at,
  0.99 - at / 50,
  at,
]);
const withScore = (score: number) => DETECTIONS.with(7, DETECTIONS[7].with(3, score));

const CONTAINERS = [
  ...['list', 'tuple', 'dict', 'deque', 'namedtuple', 'UserDict', 'object', 'dataclass', 'slots', 'closure'],
  ...['left out of copies', 'attribute of a dict', 'class attribute', 'cycle'],
];

/** The leaves of nested-results.py, by the verdict that a change in one must get. The gravest comes first. */
const LEAVES = {
  differs: [
    ...['text', 'bytes', 'integer', 'tokens', 'switch', 'key', 'float key', 'attribute name', 'set', 'enum'],
    ...['class', 'text array', 'nesting', 'missing', 'loss', 'tensor'],
  ],
  unverified: ['count as a float', 'class as a float', 'generator', 'lock'],
  close: ['rounded loss', 'rounded tensor'],
};
const UNREADABLE_LEAVES = ['generator', 'lock'];

type Leaf = { leaf: string; changes: boolean };
type Nested = Leaf | { container: string; items: Nested[] };

const anyNested = fc.letrec<{ nested: Nested }>((tie) => ({
  nested: fc.oneof(
    { maxDepth: 4 },
    fc.record({
      leaf: fc.constantFrom(...Object.values(LEAVES).flat()),
      changes: fc.constantFrom(true, false, false, false, false),
    }),
    fc.record({
      container: fc.constantFrom(...CONTAINERS),
      items: fc.array(tie('nested'), { minLength: 1, maxLength: 3 }),
    }),
  ),
})).nested;

const listLeaves = (node: Nested): Leaf[] => ('leaf' in node ? [node] : node.items.flatMap(listLeaves));

function expectVerdict(node: Nested): string {
  const telling = listLeaves(node).filter((it) => it.changes || UNREADABLE_LEAVES.includes(it.leaf));
  const gravest = Object.entries(LEAVES).find(([, kinds]) => telling.some((it) => kinds.includes(it.leaf)));
  return gravest?.[0] ?? 'equal';
}

const VERDICT = `(lambda found: "unverified" if found is None else "differs" if probe.trial_rules.outputs_differ(found)
  else "close" if found["relative"] else "equal")`;

/** Holds the probe's comparison of outputs to both of its duties, on the PyTorch of this folder. */
export function testOutputProperties(folder: () => Folder): void {
  const differ = (result: string, cases: unknown[]) =>
    inPython(
      `probe.trial_rules.outputs_differ(probe.outputs.OutputSnapshot.difference_from(*(probe.outputs.OutputSnapshot(${result}) for side in it)))`,
      cases,
      folder(),
    );
  /** `result` is a Python expression of `it` and `is_cured`. */
  function judge(result: string, cases: unknown[]) {
    const place = folder();
    place.write('nested.py', readFileSync(new URL('nested-results.py', import.meta.url), 'utf8'));
    const snapshots = `(probe.outputs.OutputSnapshot(${result}) for is_cured in (True, False))`;
    return inPython(`${VERDICT}(probe.outputs.OutputSnapshot.difference_from(*${snapshots}))`, cases, place);
  }
  const outputs = fc.sample(anyOutput, { ...SEEDED, numRuns: 100 });

  const judgeWithNoise = (noise: number) =>
    judge(
      'torch.tensor(it[is_cured])',
      outputs.map((it) => sides(it, noise)),
    );

  test('honest rounding passes', async () => {
    const found = await judgeWithNoise(0.002);
    // Entries of about a million are often whole in fp32, and then nothing tells them from counts.
    const mayBeCounts = ({ size, large, isMask }: (typeof outputs)[number]) =>
      !isMask && size * large > 1e6 && size * large < 2 ** 24;
    const allowed = (at: number) => ['close', ...(mayBeCounts(outputs[at]) ? ['unverified'] : [])];
    expect(outputs.filter((_, at) => !allowed(at).includes(found[at]))).toEqual([]);
  });

  test('no large entry, mask or count hides an error of a tenth', async () => {
    const found = await judgeWithNoise(0.1);
    expect(outputs.filter((_, at) => found[at] !== 'differs')).toEqual([]);
  });

  test('a change at any depth of any container is found, and what cannot be read is unverified', async () => {
    const eachInEach = CONTAINERS.flatMap((container) =>
      Object.values(LEAVES)
        .flat()
        .flatMap((leaf) => [true, false].map((changes) => ({ container, items: [{ leaf, changes }] }))),
    );
    const results = [...eachInEach, ...fc.sample(anyNested, { ...SEEDED, numRuns: 1000 })];
    const found = await judge('[torch.tensor([0.5]), __import__("nested").build(it, is_cured)]', results);
    expect(results.filter((node, at) => found[at] !== expectVerdict(node))).toEqual([]);
    expect(new Set(found).size).toBe(4);
  });

  test('a whole number held as a float never passes for rounding, unless it is whole by chance', async () => {
    const normal = normals(7777);
    const boxes = (rows: number, label: (row: number) => number) =>
      Array.from({ length: rows }, (_, row) => [
        ...Array.from({ length: 4 }, () => Math.fround(900 + 300 * normal())),
        0.99 - row / 1000,
        label(row),
      ]);
    const round = (table: Table) => table.map((row) => row.map(rounded));
    const withNextClass = (table: Table) => table.with(0, table[0].with(5, table[0][5] + 1));
    const [one, many, zeros] = [
      boxes(1, () => 79),
      boxes(300, (row) => 79 + (row % 40)),
      boxes(300, () => 0),
    ];
    const measured = Array.from({ length: 50 }, () => Array.from({ length: 20 }, () => 300 * normal()));
    const drifted = measured.map((row) => row.map((value) => value + normal()));
    const cases: [string, Table, Table, string][] = [
      ['one rounded row', one, round(one), 'close'],
      ['its class', one, withNextClass(round(one)), 'unverified'],
      ['many rounded rows', many, round(many), 'close'],
      ['one of their classes', many, withNextClass(round(many)), 'unverified'],
      ['that class, where the plain code is in bf16', round(many), withNextClass(round(many)), 'unverified'],
      ['a column of zeros', zeros, withNextClass(round(zeros)), 'differs'],
      ['large values in bf16, which are all whole', round(measured), round(drifted), 'close'],
    ];
    const found = await judge(
      'torch.tensor(it[is_cured], dtype=torch.float32)',
      cases.map((it) => it.slice(1, 3)),
    );
    expect(cases.map(([name], at) => [name, found[at]])).toEqual(cases.map((it) => [it[0], it[3]]));
  });

  test('one wrong token is a wrong output, however near its number is', async () => {
    const tokens = [101, 7592, 50256];
    const cases = [tokens, tokens.with(2, 50255)].map((cured) => [tokens, cured]);
    expect(await differ('torch.tensor(side, dtype=torch.int64)', cases)).toEqual([false, true]);
  });

  test('each part of a result is judged on its own scale', async () => {
    const offset = (noise: number) =>
      Array.from({ length: 64 }, (_, at) => 1000.5 + Math.sin(at) + noise * Math.cos(at * 7));
    const logits = (noise: number) =>
      Array.from({ length: 32 }, (_, row) =>
        [90, -40, 25, 0.5, -7, 3].map(
          (mean, column) => mean + Math.sin(row * column + row) + noise * Math.cos(row),
        ),
      );
    const wide = (noise: number) =>
      Array.from({ length: 64 }, (_, at) => 1.3 ** at * 1.001 ** noise + noise * 1e4);
    const tensors: [string, unknown, unknown, boolean][] = [
      ['a score and a class', [10, 20, 1900, 1000, 0.95, 3], [10, 20, 1900, 1000, 0.05, 17], true],
      ['a score alone', [10, 20, 1900, 1000, 0.95, 3], [10, 20, 1904, 1000, 0.75, 3], true],
      ['a loss beside a count', [2.3, 512], [2.5, 512], true],
      ['rounded boxes', DETECTIONS, DETECTIONS.map((row) => row.map(rounded)), false],
      ['one score among rounded boxes', DETECTIONS, withScore(0.7).map((row) => row.map(rounded)), true],
      ['rows that are all alike', logits(0), logits(0.1), false],
      ['values on a large offset', offset(0), offset(2), true],
      ['rounding on that offset', offset(0), offset(0.001), false],
      ['sizes with no gap between them', wide(0), wide(1), true],
    ];
    const found = await differ(
      'torch.tensor(side)',
      tensors.map((it) => it.slice(1, 3)),
    );
    expect(tensors.map(([name], at) => [name, found[at]])).toEqual(tensors.map((it) => [it[0], it[3]]));

    const plain = [
      [
        { loss: 0.31, tokens: 4096 },
        { loss: 9.7, tokens: 4096 },
      ],
      [
        { loss: 0.31, rate: 4096.5 },
        { loss: 0.33, rate: 4100.5 },
      ],
      [
        { loss: 0.31, tokens: 4096 },
        { loss: 0.31, tokens: 4097 },
      ],
      [
        ['cat', 0.9],
        ['dog', 0.9],
      ],
      [
        { loss: 0.31, tokens: 4096 },
        { loss: 0.311, tokens: 4096 },
      ],
      [
        [2.5, -1.5, 0.002],
        [2.501, -1.499, 0.001],
      ],
    ];
    expect(await differ('side', plain)).toEqual([true, true, true, true, false, false]);
  });
}
