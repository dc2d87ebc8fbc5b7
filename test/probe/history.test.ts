import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { fixture } from '../recording/documents';
import { type Folder, PROBE, succeeded } from './harness';
import { MODEL, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

const BROUGHT = JSON.stringify(fixture('calls/tiny'));
const AFTER = JSON.stringify(fixture('pairs/tf32.versus'));
const TRACE = '{"traceEvents": []}';
const sized = (size: number) => JSON.stringify({ ...fixture('calls/tiny'), workload: { name: 'Old', size } });

const TUNE = [...MODEL, '--budget', '2', '--tune', '--cures', 'tf32'];
const IS_TF32 = 'gpu.state["precision"] == "high"';
const product = (...lines: string[]) =>
  workloadSource([...lines, 'return torch.mm(x, x)'].join('\n'), 'x = torch.rand([4])');

function holding(files: Record<string, string>): Folder {
  const folder = withTorch();
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

const jsonIn = ({ path }: Folder) => readdirSync(path).filter((it) => it.endsWith('.json'));
const keptIn = (folder: Folder) =>
  readdirSync(join(folder.path, 'out/history')).map((it) => folder.text(`out/history/${it}`));

describe.skipIf(noPython).each(['measure', 'the probe'])('%s', (way) => {
  const run = (folder: Folder, ...args: string[]) =>
    way === 'measure' ? folder.measure(...QUICK, ...args) : folder.python(PROBE, ...QUICK, ...args);

  test('keeps what it replaces, once, and retires the other half of the old pair', async () => {
    const otherTrace = `${TRACE}\n`;
    const folder = holding({
      'timings.json': BROUGHT,
      'timings.versus.json': AFTER,
      't.json': TRACE,
      't.versus.json': otherTrace,
    });
    const { stderr } = await succeeded(run(folder, '--size', '4', '--save-trace', 't.json'));
    // A copy gets a number if the new measurement's own was made in the same second.
    expect(stderr).toMatch(/earlier .*timings\.json is kept as .*out.history.[\dT-]+Z(-2)?\.timings\.json\n/);
    expect(stderr).toMatch(/Moved .*timings\.versus\.json away/);
    expect(jsonIn(folder)).toEqual(['t.json', 'timings.json']);
    expect(keptIn(folder)).toEqual(expect.arrayContaining([BROUGHT, AFTER, TRACE, otherTrace]));

    folder.write('timings.json', BROUGHT);
    await succeeded(run(folder, '--size', '4'));
    expect(new Set(keptIn(folder)).size).toBe(keptIn(folder).length);
  });

  test("gives a sweep's sizes one id, and retires only the old sweep", async () => {
    const others = { 'timings.2024.json': BROUGHT, 'timings.7.json': '[7]', 'timings.versus.json': BROUGHT };
    const folder = holding({ ...others, 'timings.4.json': sized(4), 'timings.64.json': sized(64) });
    await succeeded(run(folder, '--size', '4', '8'));
    expect(jsonIn(folder)).toEqual([...Object.keys(others), 'timings.4.json', 'timings.8.json'].sort());
    expect(keptIn(folder)).toEqual(expect.arrayContaining([sized(4), sized(64)]));
    const ids = [4, 8].map((size) => folder.read(`timings.${size}.json`).recordingId);
    expect(ids).toEqual([expect.stringMatching(/^\w{32}$/), ids[0]]);
  });

  test('copies the new measurement to the history, and none of its drafts', async () => {
    const folder = holding({ 'model.py': product(`gpu.launch(1 if ${IS_TF32} else 4)`) });
    await succeeded(run(folder, ...TUNE));
    const written = ['timings.json', 'timings.versus.json'].map((name) => folder.text(name));
    expect(keptIn(folder).sort()).toEqual(written.sort());
  });

  test('keeps files that appear while it measures', async () => {
    const save = (name: string) => `os.path.exists("${name}") or open("${name}", "w").write("my ${name}")`;
    const folder = holding({ 'model.py': product(save('timings.json'), save('t.json'), 'gpu.launch(1)') });
    await succeeded(run(folder, ...MODEL, '--save-trace', 't.json'));
    expect(keptIn(folder).sort()).toEqual(['my t.json', 'my timings.json', folder.text('timings.json')]);
  });

  test('keeps what is measured or saved in its folder while it tunes', async () => {
    const wait = 'open("trying", "w"); [time.sleep(0.05) for _ in iter(lambda: os.path.exists("go"), True)]';
    const model = product(`if ${IS_TF32}: ${wait}`, `gpu.launch(1 if ${IS_TF32} else 4)`);
    const folder = holding({ 'model.py': model });
    const tuning = run(folder, ...TUNE);
    await vi.waitUntil(() => existsSync(join(folder.path, 'trying')), 60_000);
    await succeeded(run(folder, '--size', '4', '--name', 'Second'));
    const second = folder.text('timings.json');
    folder.write('timings.json', BROUGHT);
    folder.write('timings.versus.json', AFTER);
    folder.write('go', '');
    await succeeded(tuning);
    expect(second).toContain('"Second"');
    expect(keptIn(folder)).toEqual(expect.arrayContaining([second, BROUGHT, AFTER]));
    expect(folder.read().trials).toBeDefined();
  });

  test('loses no measurement of several commands at once', async () => {
    const folder = withTorch();
    const names = ['a', 'b', 'c'];
    await Promise.all(names.map((name) => succeeded(run(folder, '--size', '4', '--name', name))));
    const finished = keptIn(folder)
      .map((text) => JSON.parse(text))
      .filter((measurement) => measurement.timeline);
    expect(new Set(finished.map((it) => it.workload.name))).toEqual(new Set(names));
  });

  test('waits while another command holds the folder', async () => {
    const folder = holding({ 'timings.json': BROUGHT });
    mkdirSync(join(folder.path, '.gpu-timing.lock'));
    const running = run(folder, '--size', '4');
    const isDraft = (name: string) => statSync(join(folder.path, name), { throwIfNoEntry: false })?.size;
    await vi.waitUntil(
      () => readdirSync(folder.path).some((it) => it.endsWith('.tmp') && isDraft(it)),
      60_000,
    );
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect(folder.text('timings.json')).toBe(BROUGHT);
    rmdirSync(join(folder.path, '.gpu-timing.lock'));
    await succeeded(running);
  });

  test('does not take a link in the history for a copy', async () => {
    const folder = holding({ 'timings.json': BROUGHT, 'elsewhere.json': BROUGHT });
    mkdirSync(join(folder.path, 'out/history'), { recursive: true });
    symlinkSync('../../elsewhere.json', join(folder.path, 'out/history/2020-01-01T00-00-00Z.timings.json'));
    await succeeded(run(folder, '--size', '4'));
    folder.write('elsewhere.json', 'changed');
    expect(keptIn(folder)).toContain(BROUGHT);
  });

  test('retires nothing without a new result', async () => {
    const folder = holding({ 'timings.versus.json': AFTER, 'model.py': product('1 / 0') });
    expect((await run(folder, ...MODEL)).status).toBe(1);
    expect(folder.text('timings.versus.json')).toBe(AFTER);
  });

  test("retires last time's winner when a tune is stopped", async () => {
    const model = product(`if ${IS_TF32}: open("trying", "w"); time.sleep(100)`, 'gpu.launch(1)');
    const folder = holding({ 'timings.json': BROUGHT, 'timings.versus.json': AFTER, 'model.py': model });
    const running = run(folder, ...TUNE);
    await vi.waitUntil(() => existsSync(join(folder.path, 'trying')), 60_000);
    running.child.kill('SIGINT');
    expect((await running).status).toBe(130);
    expect(jsonIn(folder)).toEqual(['timings.json']);
    expect(keptIn(folder)).toEqual(expect.arrayContaining([BROUGHT, AFTER]));
  });

  test('loses neither file when no copy can be kept', async () => {
    const folder = holding({ 'timings.json': BROUGHT, out: 'a file in the way' });
    const { status, stderr } = await run(folder, '--size', '4');
    expect([status, folder.text('timings.json')]).toEqual([1, BROUGHT]);
    const [, spare] = /new timings\.json is saved as .*?([\dT-]+Z\.timings\.json)/.exec(stderr)!;
    expect(folder.read(spare).workload.size).toBe(4);
  });

  test("prints the winner's lines when nothing can be written any more", async () => {
    const block =
      'for name in ("out", "disk"): os.path.isdir(name) and os.rename(name, name + "2"); open(name, "a")';
    const model = product(`if ${IS_TF32}:`, `    ${block}`, `gpu.launch(1 if ${IS_TF32} else 4)`);
    const { status, stdout, stderr } = await run(
      holding({ 'model.py': model }),
      ...TUNE,
      '--output',
      'disk/t.json',
    );
    expect(stdout).toMatch(/winner[^]*set_float32_matmul_precision/i);
    expect(stdout).not.toContain('Wrote');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/Error: .*(Cannot write|not a directory)/)]);
  });
});
