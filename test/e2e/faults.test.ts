import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/render/browser';
import { fixturePath } from '../support/cases';
import { BIN, COMMAND } from '../support/command';
import { contentsOf, put, temporaryFolders } from '../support/folders';
import { copyOfCheckout, node, probe, start } from './support';

const newFolder = temporaryFolders();
/** Each starts as a file of its kind does, so that a render may replace it. */
const EARLIER = {
  'v.cover.png': '\x89PNG earlier',
  'v.mp4': 'sizeftyp earlier',
  'v.post.txt': 'earlier',
  'v.props.json': '{"timings": {"earlier": 1}}',
  'v.srt': '1\n00:00:00,000 --> earlier',
};
const NAMES = Object.keys(EARLIER);
const PATIENCE = { timeout: 120_000, interval: 20 };

/** A render over earlier files, with a temporary folder of its own by which its processes are known. */
function render({
  out = newFolder(),
  temp = newFolder(),
  env = {},
  args = [] as string[],
  earlier = true,
  cli = COMMAND,
  cwd = process.cwd(),
} = {}) {
  if (earlier) for (const name of NAMES) put(out, name, Buffer.from(EARLIER[name], 'latin1'));
  const before = contentsOf(out);
  const all = [
    cli,
    'render',
    '--timings',
    resolve(fixturePath('linear')),
    '--output',
    join(out, 'v.mp4'),
    '--acts=call',
    ...args,
  ];
  const running = start(process.execPath, all, {
    cwd,
    env: { TMPDIR: temp, TSX_DISABLE_CACHE: undefined, ...env },
  });
  onTestFinished(() => void running.child.kill());

  function processes() {
    return readdirSync('/proc').flatMap((pid) => {
      try {
        const [command, environment] = ['cmdline', 'environ'].map((file) =>
          readFileSync(`/proc/${pid}/${file}`, 'utf8'),
        );
        return (command + environment).includes(temp) ? [{ pid: Number(pid), command }] : [];
      } catch {
        return [];
      }
    });
  }
  const find = (pattern: RegExp) => processes().findLast(({ command }) => pattern.test(command));

  async function expectNothingLeft() {
    await expect.poll(processes, { timeout: 5000 }).toEqual([]);
    expect(readdirSync(temp)).toEqual([]);
  }

  async function expectFailure(status: number | null, message: RegExp) {
    const ended = await running.done;
    expect(ended).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect(ended.stderr).not.toMatch(/^\s+at /m);
    await expectNothingLeft();
    expect(contentsOf(out)).toEqual(before);
  }

  const midway = () => expect.poll(() => running.output.stderr, PATIENCE).toContain('Rendering: ');
  return { ...running, out, find, midway, expectFailure, expectNothingLeft };
}

const browser = findBrowser(process.cwd());
const BROWSER = /^(?![^]*--type=)[^]*--remote-debugging-port/;

/** A real disk of this size. Mounting needs root, so the test is skipped elsewhere. */
function smallDisk(options: string, skip: () => never): string {
  const folder = newFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', folder]).status !== 0) skip();
  onTestFinished(() => void spawnSync('umount', ['--lazy', folder]));
  return folder;
}

describe.runIf(process.platform === 'linux')(
  'render leaves the earlier files whole, and nothing else',
  () => {
    test.each([
      ['SIGINT', 130, BIN],
      ['SIGTERM', 143, COMMAND],
    ] as const)('on %s midway', async (signal, status, cli) => {
      const it = render({ cli });
      await it.midway();
      it.child.kill(signal);
      await it.expectFailure(status, /Stopped by/);
    });

    test('on Ctrl-C while the browser starts', async () => {
      const it = render();
      await expect.poll(() => it.find(BROWSER), PATIENCE).toBeDefined();
      it.child.kill('SIGINT');
      await it.expectFailure(130, /Stopped by/);
    });

    test.each([
      ['browser', BROWSER, /The browser was killed/],
      ['encoder', /ffmpeg[^]*image2pipe/, /Cannot encode the video/],
    ])('when the %s is killed', async (_, command, message) => {
      const it = render();
      await it.midway();
      process.kill(it.find(command)!.pid, 'SIGKILL');
      await it.expectFailure(1, message);
    });

    test('on SIGKILL midway', async () => {
      const it = render({ cli: BIN });
      await it.midway();
      it.child.kill('SIGKILL');
      await it.expectFailure(null, /Rendering/);
    });

    test('when the output disk fills', ({ skip }) =>
      render({ out: smallDisk('size=256k', skip) }).expectFailure(1, /the disk is full/));

    test('when the temporary disk fills', ({ skip }) => {
      // Sources of its own, so that it must bundle them there.
      const checkout = copyOfCheckout(newFolder());
      put(checkout, 'src/unbundled.json', JSON.stringify(checkout));
      const cli = join(checkout, 'bin/gpu-timing-explainer.js');
      return render({ cli, temp: smallDisk('size=512k', skip) }).expectFailure(
        1,
        /temporary folder.*the disk is full/,
      );
    });

    test('when the output folder cannot be written', ({ skip }) =>
      render({ out: smallDisk('ro', skip), earlier: false }).expectFailure(
        1,
        /Cannot write .*v\.mp4: the disk is read-only/,
      ));

    test.each([
      ['/no/such/chrome', /GPU_TIMING_BROWSER is set to \/no\/such\/chrome/],
      ['/bin/false', /\/bin\/false did not start.*Install/],
    ])('with %s for a browser', (path, message) =>
      render({ env: { GPU_TIMING_BROWSER: path } }).expectFailure(1, message),
    );

    test("when two renders write one name, and one loses its browser's launcher script, the files are all one render's", async () => {
      const out = newFolder();
      const script = `#!/bin/sh\n"${browser!.browserExecutable}" "$@"\nexit\n`;
      const launcher = put(newFolder(), basename(browser!.browserExecutable), script, 0o755);
      // The replaced files go to out/history/ of the working folder.
      const cwd = newFolder();
      const env = { GPU_TIMING_BROWSER: browser!.browserExecutable };
      const both = [
        render({ out, cwd, env: { GPU_TIMING_BROWSER: launcher } }),
        render({
          cli: BIN,
          out,
          cwd,
          env,
          args: ['--locale', 'en', '--hold-seconds', '1', '--concurrency=1'],
        }),
      ];
      await both[0].midway();
      process.kill(both[0].find(new RegExp(launcher))!.pid, 'SIGKILL');
      for (const it of both) {
        expect(await it.done).toMatchObject({ status: 0 });
        await it.expectNothingLeft();
      }
      const files = contentsOf(out);
      expect(Object.keys(files).sort()).toEqual(NAMES);
      expect(Object.values(contentsOf(join(cwd, 'out/history')))).toContain(EARLIER['v.post.txt']);
      const english = JSON.parse(files['v.props.json']).locale === 'en';
      expect((await probe(join(out, 'v.mp4')))[0].nb_read_frames).toBe(english ? '88' : '76');
      expect([files['v.srt'], files['v.post.txt']].map((text) => /\bthe\b/i.test(text))).toEqual([
        english,
        english,
      ]);
    });
  },
);

test("a damaged bundle is made again, without public/'s own files and despite an editor's lock", async () => {
  const checkout = copyOfCheckout(newFolder());
  put(checkout, 'src/unbundled.json', JSON.stringify(checkout));
  symlinkSync('user@host.1234', join(checkout, 'src/.#Root.tsx'));
  const site = join(checkout, 'src/render/site.ts');
  const script = `import(${JSON.stringify(site)}).then((it) => it.obtainSite(process.argv[1])).then(console.log)`;
  const obtain = async () => (await node(['--import', 'tsx', '-e', script, newFolder()])).stdout.trim();
  const [made, kept] = [await obtain(), await obtain()];
  expect(readdirSync(join(kept, 'public'))).not.toContain('timings.json');
  writeFileSync(join(kept, 'bundle.js'), '');
  await obtain();
  const mended = await obtain();
  expect(dirname(mended)).toBe(dirname(kept));
  expect(readFileSync(join(mended, 'bundle.js')).length).toBe(readFileSync(join(made, 'bundle.js')).length);
});
