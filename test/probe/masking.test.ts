import { describe, expect, test } from 'vitest';
import { PYTORCH_WORDS } from '../../src/recording/sharing/code-lines';
import { COMMON_STEMS, PRIVATE_ENDINGS } from '../../src/recording/sharing/private-text';
import {
  FILE_NAMES,
  MASKED_LINES,
  MASKED_SYMBOLS,
  PATHS,
  PLAIN_NAMES,
  PRIVATE_NAMES,
  SECRET,
} from '../support/secrets';
import { inNotebook, inPython, measured, noPython, withTorch, workloadSource } from './stand-ins';

const linesOf = (sources: string[]) =>
  inPython('list(probe.masking.mask_source_lines(it + "\\n").values())', sources);

describe.skipIf(noPython)('the probe', () => {
  test('keeps the shape of a line, and no comment or string', async () => {
    expect(await linesOf(MASKED_LINES.map(([line]) => line))).toEqual(MASKED_LINES.map(([, it]) => [it]));
  });

  test("keeps the same words of PyTorch as the readers' own masking", async () => {
    expect(await inPython('probe.masking.PYTORCH_WORDS.pattern', [0])).toEqual([PYTORCH_WORDS]);
  });

  test('knows the same endings and stems as the readers', async () => {
    expect(
      await inPython('[probe.private_text.PRIVATE_ENDINGS, probe.private_text.COMMON_STEM.pattern]', [0]),
    ).toEqual([[PRIVATE_ENDINGS, COMMON_STEMS]]);
  });

  test('tells plain names from private ones', async () => {
    const judged = await inPython('it if probe.private_text.is_plain_name(it) else None', [
      ...PLAIN_NAMES,
      ...PRIVATE_NAMES,
    ]);
    expect(judged.filter(Boolean)).toEqual(PLAIN_NAMES);
  });

  test.each([
    ['trace.sanitize_name', MASKED_SYMBOLS],
    ['call_stack.mask_file', FILE_NAMES],
  ])('masks only the private part of a name in %s', async (mask, cases) => {
    expect(
      await inPython(
        `probe.${mask}(it)`,
        cases.map(([name]) => name),
      ),
    ).toEqual(cases.map(([, masked]) => masked));
  });

  test('masks each line of a string that spans several', async () => {
    const sources = [
      `f("""${SECRET}\n${SECRET} # "\n${SECRET}""", x.item())`,
      `f(f'''${SECRET}\n${SECRET} {x.item()}\né${SECRET}''')`,
      `f("${SECRET}\\\n${SECRET}", \\\n  x)  # ${SECRET}`,
    ];
    expect(await linesOf(sources)).toEqual([
      ['f("…"', '"…"', '"…", x.item())'],
      ['f(f"…"', 'f"…"', 'f"…")'],
      ['f("…"', '"…",', 'x)'],
    ]);
  });

  test('stores a line whole or not at all', async () => {
    const [long, absurd] = [60, 600].map((count) => `f(${'x, '.repeat(count)}y)`);
    const sources = [long!, absurd!, `f("${SECRET.repeat(99)}", x)`, `f("${SECRET})`, `Dear ${SECRET}`];
    expect(await linesOf(sources)).toEqual([[long], [], ['f("…", x)'], [], []]);
  });

  test('drops any path from a symbol', async () => {
    const symbols = PATHS.map((path) => `void run<(lambda at ${path}:5:1), float>(int)`);
    expect(new Set(await inPython('probe.trace.sanitize_name(it)', symbols))).toEqual(
      new Set(['void run<(lambda at ), float>(int)']),
    );
  });

  test('writes no secret of the code into a measurement', async () => {
    const setup = [
      `inner = compile("def wait(): time.sleep(0.004); gpu.read_back()", "<from /${SECRET}/${SECRET}>", "exec")`,
      'scope = dict(globals()); exec(inner, scope); wait = scope["wait"]',
      `wait.__code__ = wait.__code__.replace(co_name="/${SECRET}", **{it: "/${SECRET}" for it in ["co_qualname"] if hasattr(inner, it)})`,
      `def load(url): time.sleep(0.01) or f"${SECRET}{url}"  # ${SECRET}`,
      `def near(): load(b'${SECRET}')`,
    ];
    const folder = withTorch();
    await measured(folder, workloadSource('gpu.launch(1); near(); wait()', setup.join('\n')));
    const { lineCosts, syncs } = folder.read();
    expect(folder.text('timings.json')).not.toContain(SECRET);
    expect(syncs).toHaveLength(1);
    const { lines } = lineCosts!.usual!;
    const { text, callers } = lines.find((it) => it.function === 'load')!;
    expect([text, ...callers!.map((it) => lines[it].text)]).toEqual([
      'def load(url): time.sleep(0.01) or f"…"',
      'def near(): load(b"…")',
      'gpu.launch(1); near(); wait()',
    ]);
  });

  test('names the work after its file, without a dotted user name', async () => {
    const folder = withTorch();
    folder.write('ivan.petrov.py', 'def make(): return lambda: None');
    const load = 'probe.loading.load_file_workload(probe.loading.Path("ivan.petrov.py"), "make", None)';
    expect(JSON.parse((await inNotebook(folder, `print(json.dumps(${load}.name))`)).stdout)).toBe(
      '….py:make',
    );
  });

  test('names a file of compile() without its path', async () => {
    const files = [`C:\\${SECRET}\\a b.py`, `https://x/a.py?${SECRET}`, `<at /home/${SECRET}>`, '<string>'];
    expect(await inPython('probe.call_stack.mask_file(it)', files)).toEqual([
      'a b.py',
      '<generated>',
      '<generated>',
      '<string>',
    ]);
  });
});
