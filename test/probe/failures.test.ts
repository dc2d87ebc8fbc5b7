import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isRunning, succeeded } from './harness';
import {
  EARLIER,
  MODEL,
  noPython,
  pidsIn,
  QUICK,
  STUCK_WORKLOAD,
  withTorch,
  workloadSource,
} from './stand-ins';

describe.skipIf(noPython)('a measurement that fails leaves the earlier file', () => {
  test.each([
    { what: 'no Python', args: ['--python', './absent'], error: /Python was not found[^]*--source driver/ },
    { what: 'no PyTorch', path: 'empty', error: /PyTorch is not installed[^]*--python.*--source driver/ },
    { what: 'no GPU', settings: { devices: 0 }, error: /finds no NVIDIA GPU[^]*--ssh HOST.*Colab/ },
    { what: 'no CUDA in PyTorch', settings: { cuda: null }, error: /built without CUDA/ },
    { what: 'a crash', body: 'os._exit(3)', error: /ended with status 3/ },
    {
      what: 'an exception',
      body: 'raise ValueError("bad shape")',
      error: /Traceback.*\n.*model\.py", line 6, in call\n.*raise ValueError[^]*ValueError: bad shape\n$/,
    },
  ])('$what', async ({ args = [], path, settings, body = 'pass', error }) => {
    const folder = withTorch(settings);
    folder.write('empty/torch.py', 'raise ModuleNotFoundError(name="torch")');
    if (path) folder.env.PYTHONPATH = join(folder.path, path);
    folder.write('timings.json', EARLIER);
    folder.write('model.py', workloadSource(body));
    expect(await folder.measure(...MODEL, ...args)).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(error),
    });
    expect(folder.text('timings.json')).toBe(EARLIER);
    expect(readdirSync(folder.path)).toEqual(['empty', 'model.py', 'timings.json']);
  });

  test('an output that cannot be written is found before measuring', async () => {
    const folder = withTorch();
    folder.write('file', '');
    for (const output of ['.', 'file/new/timings.json']) {
      const { status, stderr } = await folder.measure('--output', output);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: Cannot write .*a (folder|file)/)]);
    }
  });
});

describe.skipIf(noPython || process.platform === 'win32')('no process stays behind', () => {
  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)('after %s', async (signal) => {
    const folder = withTorch();
    folder.write('timings.json', EARLIER);
    folder.write('model.py', STUCK_WORKLOAD);
    const running = folder.measure(...MODEL);
    const pids = await vi.waitFor(() => pidsIn(running.stderr()), 60_000);
    expect(pids.filter(isRunning)).toEqual(pids);
    running.child.kill(signal);
    await running;
    await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 10_000);
    expect(folder.text('timings.json')).toBe(EARLIER);
  });

  test('after a workload whose thread and child never end', async () => {
    const folder = withTorch();
    const setup = [
      'import threading; threading.Thread(target=time.sleep, args=[1000]).start()',
      'print("pids", os.getpid(), subprocess.Popen([sys.executable, "-c", "import time; time.sleep(1000)"]).pid)',
    ];
    folder.write('model.py', workloadSource('pass', setup.join('\n')));
    const { stderr } = await succeeded(folder.measure(...QUICK, ...MODEL));
    await vi.waitFor(() => expect(pidsIn(stderr).filter(isRunning)).toEqual([]), 10_000);
  });
});
