import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fixturePath } from '../support/cases';
import { COMMAND } from '../support/command';
import { contentsOf, put, temporaryFolders } from '../support/folders';
import { probe, start } from './support';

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
/** Enough frames that the render is still at work when a test interrupts it. */
const LONG = ['--slowdown=3'];
const PATIENCE = { timeout: 120_000, interval: 20 };

/** A render over earlier files, with a temporary folder of its own by which its processes are known. */
function render({
  out = newFolder(),
  temp = newFolder(),
  env = {},
  args = [] as string[],
  earlier = true,
  cwd = process.cwd(),
} = {}) {
  if (earlier) for (const name of NAMES) put(out, name, Buffer.from(EARLIER[name], 'latin1'));
  const before = contentsOf(out);
  const all = [
    COMMAND,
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
    env: { TMPDIR: temp, ...env },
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
      ['SIGINT', 130],
      ['SIGTERM', 143],
    ] as const)('on %s midway', async (signal, status) => {
      const it = render({ args: LONG });
      await it.midway();
      it.child.kill(signal);
      await it.expectFailure(status, /Stopped by/);
    });

    test('when the encoder is killed', async () => {
      const it = render({ args: LONG });
      await it.midway();
      process.kill(it.find(/ffmpeg[^]*image2pipe/)!.pid, 'SIGKILL');
      await it.expectFailure(1, /Cannot encode the video/);
    });

    test('on SIGKILL midway', async () => {
      const it = render({ args: LONG });
      await it.midway();
      it.child.kill('SIGKILL');
      await it.expectFailure(null, /Rendering/);
    });

    test('when the output disk fills', ({ skip }) =>
      render({ out: smallDisk('size=256k', skip) }).expectFailure(1, /the disk is full/));

    test('and needs neither a browser nor a temporary folder', async ({ skip }) => {
      const env = { GPU_TIMING_BROWSER: '/no/such/chrome', PATH: '' };
      const it = render({ temp: smallDisk('ro', skip), env, earlier: false });
      expect(await it.done).toMatchObject({ status: 0 });
      expect(readdirSync(it.out).sort()).toEqual(NAMES);
    });

    test('when the output folder cannot be written', ({ skip }) =>
      render({ out: smallDisk('ro', skip), earlier: false }).expectFailure(
        1,
        /Cannot write .*v\.mp4: the disk is read-only/,
      ));

    test("when two renders write one name, and the files are all one render's", async () => {
      const out = newFolder();
      // The replaced files go to out/history/ of the working folder.
      const cwd = newFolder();
      const both = [
        render({ out, cwd }),
        render({ out, cwd, args: ['--locale', 'en', '--hold-seconds', '1', '--concurrency=1'] }),
      ];
      for (const it of both) {
        expect(await it.done).toMatchObject({ status: 0 });
        await it.expectNothingLeft();
      }
      const files = contentsOf(out);
      expect(Object.keys(files).sort()).toEqual(NAMES);
      expect(Object.values(contentsOf(join(cwd, 'out/history')))).toContain(EARLIER['v.post.txt']);
      const english = JSON.parse(files['v.props.json']).locale === 'en';
      expect((await probe(join(out, 'v.mp4')))[0].nb_read_frames).toBe(english ? '77' : '65');
      expect([files['v.srt'], files['v.post.txt']].map((text) => /\bthe\b/i.test(text))).toEqual([
        english,
        english,
      ]);
    });
  },
);

test.skipIf(process.platform === 'win32')(
  'a render that keeps stalling gives the very same files',
  async () => {
    const [calm, stalled] = [
      render({ earlier: false }),
      render({ earlier: false, args: ['--concurrency=1'] }),
    ];
    let isStopped = false;
    const stalling = setInterval(() => {
      isStopped = !isStopped;
      stalled.child.kill(isStopped ? 'SIGSTOP' : 'SIGCONT');
    }, 60);
    const ended = await Promise.all([calm.done, stalled.done]).finally(() => clearInterval(stalling));
    expect(ended).toMatchObject([{ status: 0 }, { status: 0 }]);
    const differs = (name: string) =>
      !readFileSync(join(calm.out, name)).equals(readFileSync(join(stalled.out, name)));
    expect(NAMES.filter(differs)).toEqual([]);
  },
);
