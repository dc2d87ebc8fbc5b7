import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packProbe, PROBE_PACKAGE } from '../../src/probe/torch/single-file';
import { Folder, PROBE, succeeded } from './harness';
import { copyModules, MODEL, noPython, QUICK, withInstalledTorch, workloadSource } from './stand-ins';

describe('the single file', () => {
  test('is what the package gives: run "npm run probe" if it is not', () => {
    expect(readFileSync(PROBE, 'utf8')).toBe(packProbe());
  });

  test('carries each module unchanged', () => {
    const packed = readFileSync(PROBE, 'utf8');
    const modules = readdirSync(PROBE_PACKAGE).filter((file) => file.endsWith('.py'));
    expect(
      modules.filter((file) => !packed.includes(readFileSync(join(PROBE_PACKAGE, file), 'utf8'))),
    ).toEqual([]);
  });

  test.skipIf(noPython)('runs them as modules, each with names of its own, under any file name', async () => {
    const folder = new Folder();
    folder.write('package/__init__.py', 'from . import a, b\nnames = a.name, b.name\n');
    folder.write('package/a.py', 'name = """\nimport os\n\\u00e9"""\n');
    folder.write('package/b.py', 'name = __name__\n');
    folder.write('renamed.py', packProbe(join(folder.path, 'package')));
    const { stdout } = await succeeded(
      folder.python('-c', 'import json, renamed; print(json.dumps(renamed.names))'),
    );
    expect(JSON.parse(stdout)).toEqual(['\nimport os\né', 'gpu_timing_probe.b']);
  });

  test('refuses a module that it cannot quote', () => {
    const folder = new Folder();
    folder.write('a.py', "text = '''a'''\n");
    expect(() => packProbe(folder.path)).toThrow(/a\.py must not hold/);
  });
});

/** Lays the package out as pip does. test:gpu runs pip itself. */
function installed(): Folder {
  const folder = withInstalledTorch();
  copyModules(PROBE_PACKAGE, join(folder.path, 'site-packages/gpu_timing_probe'));
  return folder;
}

describe.skipIf(noPython)('the package', () => {
  test("runs a sweep with python -m, and finds the user's line", async () => {
    const folder = installed();
    folder.write(
      'model.py',
      workloadSource('gpu.launch(2); gpu.read_back()').replace('make()', 'make(size)'),
    );
    await succeeded(
      folder.python('-m', 'gpu_timing_probe', ...QUICK, ...MODEL, '--size', '1,2', '--budget=1'),
    );
    for (const size of [1, 2])
      expect(folder.read(`timings.${size}.json`).syncs).toMatchObject([{ file: 'model.py', line: 6 }]);
  });

  test('tunes, and the graph that wins is what it prints', async () => {
    const folder = installed();
    const network = [
      'class Network(torch.nn.Linear):',
      '    def forward(self, x):',
      '        for ms in [0.05] if gpu.state["compiled"] else [0.001] * 50: gpu.launch(ms)',
      '        return torch.mm(x, x)',
      'model, x = Network(2, 2, "cuda"), torch.rand([4])',
    ];
    folder.write('model.py', workloadSource('return model(x)', network.join('\n')));
    const args = [...QUICK, ...MODEL, '--budget=1', '--tune', '--cures=graph'];
    const { stdout } = await succeeded(folder.python('-m', 'gpu_timing_probe', ...args));
    expect(stdout).toMatch(/The winner is CUDA graph[^]*backend="cudagraphs"/);
    expect(stdout).toContain(folder.read().trials![0]!.lines!.join('\n    '));
  });

  test("has a command, whose tracebacks hold only the user's frames", async () => {
    const folder = installed();
    const project = readFileSync(join(PROBE_PACKAGE, '../pyproject.toml'), 'utf8');
    const [, module, name] = /^gpu-timing-probe = "(.+):(.+)"$/m.exec(project)!;
    folder.write('model.py', workloadSource('1 / 0'));
    const command = `import sys; from ${module} import measure, ${name}; sys.exit(${name}())`;
    const { status, stderr } = await folder.python('-c', command, ...MODEL);
    expect([status, stderr.match(/[\w.]+(?=", line)/g)]).toEqual([1, ['model.py']]);
  });
});
