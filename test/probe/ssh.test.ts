import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isRunning, PYTHON, succeeded } from './harness';
import { loopbackServer, SSHD } from './loopback-ssh';
import {
  EARLIER,
  MODEL,
  lacks,
  noPython,
  pidsIn,
  QUICK,
  STUCK_WORKLOAD,
  TORCH_STAND_IN,
  workloadSource,
} from './stand-ins';

const PROJECT = `it's my $project`;
const REMOTE = ['--ssh', 'gpu-box', '--remote-dir', `~/${PROJECT}`, '--python', 'env/python'];

/** Only the server has the model, and only its environment has PyTorch. */
async function serverWith(model: string) {
  const machines = await loopbackServer();
  const python = execFileSync(PYTHON, ['-c', 'import sys; print(sys.executable)']).toString().trim();
  const environment = `#!/bin/sh\nprintf Welcome\nPYTHONPATH="${TORCH_STAND_IN}" "${python}" "$@"\n`;
  machines.server.write(`${PROJECT}/env/python`, environment, 0o755);
  machines.server.write(`${PROJECT}/model.py`, model);
  return machines;
}

describe.skipIf(noPython || lacks(SSHD, '-?') || lacks('ssh', '-V'))('measure --ssh', () => {
  test("measures the server's script, with its arguments as typed", async () => {
    const { laptop, server } = await serverWith('');
    const loop = 'optimizer = Optimizer()\nwhile True: gpu.launch(len(sys.argv[1])); optimizer.step()';
    server.write(
      `${PROJECT}/train.py`,
      `import sys; from torch import gpu; from torch.optim.optimizer import Optimizer\n${loop}`,
    );
    await succeeded(laptop.measure(...QUICK, '--budget', '3', ...REMOTE, 'train.py', '$(id)'));
    expect(laptop.read()).toMatchObject({
      script: { border: 'optimizer' },
      kernels: { sumMs: expect.closeTo(5.1) },
    });
  });

  test('times a two-file model with its weights, and leaves nothing on the server', async () => {
    const setup = 'import layers\nweights = torch.tensor([float(open("weights.txt").read())])';
    const { laptop, server } = await serverWith(workloadSource('layers.forward()\nreturn weights', setup));
    server.write(`${PROJECT}/layers.py`, 'import torch\ndef forward(): torch.gpu.launch(3)');
    server.write(`${PROJECT}/weights.txt`, '1.5');
    const name = `Сеть '$(id)'`;
    await succeeded(
      laptop.measure(...QUICK, ...REMOTE, ...MODEL, '--name', name, '--save-trace', 'trace.json'),
    );
    expect(laptop.read()).toMatchObject({
      workload: { name },
      kernels: { sumMs: 3 },
      output: { check: 'matches' },
    });
    expect(laptop.text('timings.json')).not.toMatch(/gpu-box|project/);
    expect(JSON.parse(laptop.text('trace.json'))).toHaveProperty('traceEvents');
    expect(readdirSync(join(server.path, PROJECT))).toEqual(['env', 'layers.py', 'model.py', 'weights.txt']);
    expect(readdirSync(server.path).filter((file) => !file.startsWith('.'))).toEqual([PROJECT]);
  });

  test('times a pair there, and brings both files home', async () => {
    const { laptop } = await serverWith(workloadSource('gpu.launch(1)'));
    await succeeded(laptop.measure(...QUICK, ...REMOTE, ...MODEL, '--versus', 'model.py:make'));
    expect(laptop.read('timings.versus.json').pair).toEqual({ ...laptop.read().pair, side: 'after' });
  });

  test('tunes there, and brings the winner home', async () => {
    const body = 'gpu.launch(0.5 if gpu.state["precision"] == "high" else 2)\nreturn torch.mm(x, x)';
    const { laptop, server } = await serverWith(workloadSource(body, 'x = torch.rand([4])'));
    await succeeded(
      laptop.measure(...QUICK, ...REMOTE, ...MODEL, '--budget', '2', '--tune', '--cures', 'tf32'),
    );
    expect(laptop.analyze().trials).toMatchObject([{ isWinner: true }]);
    expect(laptop.read('timings.versus.json').workload.name).toBe('model.py:make, TF32');
    expect(readdirSync(join(server.path, PROJECT))).toEqual(['env', 'model.py']);
  });

  test('names what is missing on the server', async () => {
    const { laptop, cutConnection } = await serverWith('');
    const failure = async (...args: string[]) => {
      const { status, stderr } = await laptop.measure(...REMOTE, ...args);
      expect(status).toBe(1);
      return stderr;
    };
    expect(await failure('--remote-dir', 'absent')).toMatch(/Cannot enter the folder absent on gpu-box/);
    expect(await failure('--python', 'env/absent')).toMatch(/Python was not found on gpu-box/);
    cutConnection();
    expect(await failure()).toMatch(/connection to gpu-box failed/);
  });

  test.each(['Ctrl-C', 'a lost connection', 'a crash'])(
    '%s leaves no process on the server',
    async (fault) => {
      const { laptop, cutConnection } = await serverWith(STUCK_WORKLOAD);
      laptop.write('timings.json', EARLIER);
      const running = laptop.measure(...REMOTE, ...MODEL);
      const pids = await vi.waitFor(() => pidsIn(running.stderr()), 60_000);
      expect(pids.filter(isRunning)).toEqual(pids);
      if (fault === 'Ctrl-C') running.child.kill('SIGINT');
      else if (fault === 'a crash') process.kill(pids[0]!, 'SIGKILL');
      else cutConnection();
      expect((await running).status).toBe(fault === 'Ctrl-C' ? 130 : 1);
      await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 10_000);
      expect(laptop.text('timings.json')).toBe(EARLIER);
    },
  );
});
