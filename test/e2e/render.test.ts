import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { max } from 'd3-array';
import { PNG } from 'pngjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { PALETTE } from '../../src/common/palette';
import { verifyVideo } from '../../src/render/verify';
import { fixture, SUMMARY } from '../support/cases';
import { COMMAND } from '../support/command';
import { put, temporaryFolders } from '../support/folders';
import { copyOfCheckout, frameAt, meanError, node, probe, readThumbnails, REMOTION } from './support';

const newFolder = temporaryFolders();
const checkout = copyOfCheckout(newFolder());
// PyTorch users export this, and Remotion would take it for the number of cores.
const inCheckout = { cwd: checkout, env: { OMP_NUM_THREADS: '1' } };
const remotion = (...args: string[]) => node([REMOTION, ...args], inCheckout);
const render = (...args: string[]) =>
  node([join(checkout, 'bin/gpu-timing-explainer.js'), 'render', ...args], inCheckout);
const stock = join(checkout, 'out', 'gpu-timing.mp4');

/** Blocks of 20 by 20 pixels whose mean brightness is closer than this show the same thing. */
const SAME_BLOCK = 12;

const VIDEO = {
  codec_name: 'h264',
  width: 1080,
  height: 1080,
  r_frame_rate: '12/1',
  nb_read_frames: '300',
  pix_fmt: 'yuv420p',
  color_space: 'bt709',
  color_primaries: 'bt709',
  color_transfer: 'bt709',
};

async function expectPostable(video: string) {
  expect(await probe(video)).toMatchObject([VIDEO]);
  const bytes = readFileSync(video);
  expect(bytes.length).toBeLessThan(3e6);
  expect(bytes.indexOf('moov')).toBeLessThan(bytes.indexOf('mdat'));
}

describe('npx remotion render, after our render to the same name', () => {
  const own = join(newFolder(), 'own.mp4');
  let said: Record<'own' | 'stock', string>;

  beforeAll(async () => {
    const first = await render('--cards');
    cpSync(stock, own);
    const second = await remotion('render');
    expect([first, second]).toMatchObject([{ status: 0 }, { status: 0 }]);
    said = { own: first.stderr, stock: second.stderr };
  });

  test('says that the companions are stale', () => {
    expect(said.stock).toMatch(/earlier render.*gpu-timing\.srt, .*gpu-timing\.4\.png/);
  });

  test('writes a video that Telegram plays at once, with no audio', () => expectPostable(stock));

  test('keeps decoded colours within 3 levels of the palette', async () => {
    const places = [
      [0, 20, 600, 'background'],
      [0, 500, 880, 'gpu'],
      [59, 240, 490, 'cpu'],
      [131, 900, 515, 'panel'],
      [131, 900, 180, 'code'],
      [131, 68, 890, 'wrong'],
      [221, 96, 860, 'event'],
    ] as const;
    const errors: number[] = [];
    for (const [frame, x, y, name] of places) {
      const wanted = Buffer.from(PALETTE[name].slice(1), 'hex');
      const rgb = await frameAt(stock, frame);
      errors.push(Math.max(...[0, 1, 2].map((at) => Math.abs(rgb[(y * 1080 + x) * 3 + at] - wanted[at]))));
    }
    expect(errors.filter((error) => error > 3)).toEqual([]);
  });

  test('our cover is the first and the last frame, and our cards are the acts at rest', async () => {
    const endings = new Map([
      [0, 'cover'],
      [59, '1'],
      [131, '2'],
      [221, '3'],
      [294, '4'],
      [299, 'cover'],
    ]);
    const errors: number[] = [];
    for (const [frame, ending] of endings)
      errors.push(meanError(await frameAt(own, frame), stock.replace(/mp4$/, `${ending}.png`)));
    expect(errors.map((mean) => mean < 2)).toEqual(Array(6).fill(true));
  });

  test('gives the same picture as our render, frame for frame', async () => {
    expect(said.own).toMatch(/^Acts: call,timer,events,checklist\n(Rendering: \d+\/300 frames\n)+$/);
    await expectPostable(own);
    const [ours, theirs] = await Promise.all([own, stock].map(readThumbnails));
    expect(new Set(theirs.map((it) => it.join())).size).toBeGreaterThan(130);
    const distance = (one: Buffer, other: Buffer) => max(one, (level, at) => Math.abs(level - other[at]));
    const distances = ours.map((frame, at) => distance(frame, theirs[at]));
    expect(max(distances)).toBeLessThan(SAME_BLOCK);
    // A frame too early or too late would show.
    const shifted = ours.slice(1).map((frame, at) => distance(frame, theirs[at]));
    expect(shifted.filter((it) => it >= SAME_BLOCK).length).toBeGreaterThan(100);
  });

  test('and our check of a finished file refuses one that is short or cut off', async () => {
    const wanted = { path: stock, width: 1080, height: 1080, fps: 12, frames: 300, silentAudio: false };
    await verifyVideo(wanted);
    await expect(verifyVideo({ ...wanted, frames: 301 })).rejects.toThrow('is 300, not 301');
    const cut = put(newFolder(), 'cut.mp4', readFileSync(stock).subarray(0, statSync(stock).size / 2));
    await expect(verifyVideo({ ...wanted, path: cut })).rejects.toThrow('The finished video');
  });
});

describe('npx remotion render, with props', () => {
  const short = async (props: object, name = 'short.mp4', ...flags: string[]) => {
    const output = join(newFolder(), name);
    const file = put(newFolder(), 'props.json', JSON.stringify(props));
    const { status, stdout, stderr } = await remotion(
      'render',
      '--frames=0-3',
      '--concurrency=1',
      ...flags,
      `--props=${file}`,
      `--output=${output}`,
    );
    return { status, said: stdout + stderr, output };
  };

  test('takes a measurement file as the props, prints its finding and a near miss, and adds silence', async () => {
    const { status, said, output } = await short({
      ...fixture('side-stream'),
      silentAudio: true,
      locle: 'en',
    });
    expect({ status, said }).toEqual({
      status: 0,
      said: expect.stringMatching(/"locle"[^]*Finding missed-work/),
    });
    expect((await probe(output)).map((it) => it.codec_type)).toEqual(['video', 'audio']);
  });

  test.each([
    ['gif', 'a.gif', ['--codec=gif']],
    ['hevc', 'a.mp4', ['--codec=h265']],
    ['vp8', 'a.webm', []],
  ])(
    'writes %s to %s, from a UTF-16 file, in the example channel and another shape',
    async (codec_name, name, flags) => {
      const channel = JSON.parse(readFileSync('examples/channel.json', 'utf8'));
      const timings = 'public/мой замер.json';
      put(checkout, timings, Buffer.from(`\ufeff${JSON.stringify(fixture('tiny'))}\r\n`, 'utf16le'));
      const props = { ...channel, timings, shape: 'wide', videoFps: 25 };
      const { status, said, output } = await short(props, name, ...flags);
      expect({ status, said }).toEqual({ status: 0, said: expect.stringContaining('17.1') });
      expect(await probe(output)).toMatchObject([
        { codec_name, width: 1920, height: 1080, r_frame_rate: '25/1' },
      ]);
    },
  );

  test("refuses Remotion's own --fps, which would cut the video short", async () => {
    expect(await short({}, 'a.mp4', '--fps=30')).toMatchObject({
      status: 1,
      said: expect.stringContaining('Set the "videoFps" prop'),
    });
  });

  test.each([
    [{ locle: 'en' }, /Unknown prop "locle"/],
    [{ timings: 'absent.json' }, /public\/absent\.json: there is no such file/],
    [{ timings: 'bad.json' }, /public\/bad\.json.*samples\.eventMs/],
  ])('stops at %j, and writes nothing', async (props, message) => {
    put(
      checkout,
      'public/bad.json',
      JSON.stringify({ ...fixture('tiny'), samples: { submitMs: [1], eventMs: [-1], wallMs: [1] } }),
    );
    const { status, said, output } = await short(props);
    expect({ status, said, written: existsSync(output) }).toEqual({
      status: 1,
      said: expect.stringMatching(message),
      written: false,
    });
  });

  test('renders from a bundled site, with the measurement inline', async () => {
    const [site, picture] = [newFolder(), join(newFolder(), 'frame.png')];
    expect(await remotion('bundle', `--out-dir=${site}`)).toMatchObject({ status: 0 });
    const props = put(newFolder(), 'props.json', JSON.stringify({ timings: fixture('tiny') }));
    const { status, stdout, stderr } = await remotion(
      'still',
      site,
      'GpuTiming',
      picture,
      '--frame=221',
      `--props=${props}`,
    );
    expect({ status, said: stdout + stderr }).toEqual({
      status: 0,
      said: expect.stringContaining('too-short'),
    });
    expect(readFileSync(picture).readUInt32BE(16)).toBe(1080);
  });
});

describe('render', () => {
  test("writes a post's five files to any path, and the same again from its props", async () => {
    const cwd = newFolder();
    const deep = `,"unknown":${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
    put(cwd, 'мои замеры/сводка.json', JSON.stringify(SUMMARY).slice(0, -1) + deep);
    put(cwd, 'brand/logo.png', PNG.sync.write(new PNG({ width: 8, height: 4 })));
    put(
      cwd,
      'brand/channel.json',
      JSON.stringify({ logo: 'logo.png', colors: { background: '#fff' }, words: { en: { topic: 'Mine' } } }),
    );
    const flags =
      '--entry 2 --gpu-name 4090 --name Work --locale en --hold-seconds 2 --silent-audio --fps 13 --acts checklist --concurrency 1 --props brand/channel.json';
    const first = await node(
      [
        COMMAND,
        'render',
        '--timings',
        'мои замеры/сводка.json',
        '--output',
        'a b/пост.mp4',
        ...flags.split(' '),
      ],
      { cwd },
    );
    expect(first).toMatchObject({ status: 0 });
    const names = ['.cover.png', '.mp4', '.post.txt', '.props.json', '.srt'].map((ending) => `пост${ending}`);
    expect(readdirSync(join(cwd, 'a b')).sort()).toEqual(names);
    expect(await probe(join(cwd, 'a b/пост.mp4'))).toMatchObject([
      { ...VIDEO, r_frame_rate: '13/1', nb_read_frames: '115' },
      { codec_name: 'aac' },
    ]);
    expect(readFileSync(join(cwd, 'a b/пост.post.txt'), 'utf8')).toMatch(
      /^Mine\n[^]*43\.5.ms[^]*\n4090 · Work/,
    );
    expect(readFileSync(join(cwd, 'a b/пост.srt'), 'utf8')).toContain('--> 00:00:08,846');

    cpSync(join(cwd, 'a b'), join(cwd, 'first'), { recursive: true });
    rmSync(join(cwd, 'a b/пост.mp4'));
    for (const folder of ['мои замеры', 'brand']) rmSync(join(cwd, folder), { recursive: true });
    expect(
      await node([COMMAND, 'render', '--props', 'a b/пост.props.json', '--output', 'a b/пост.mp4'], { cwd }),
    ).toMatchObject({ status: 0 });
    const differs = (name: string) =>
      !readFileSync(join(cwd, 'a b', name)).equals(readFileSync(join(cwd, 'first', name)));
    expect(names.filter(differs)).toEqual([]);
  });

  test('writes a GIF of the same length under 5 MB', async () => {
    const gif = join(newFolder(), 'a.gif');
    expect(
      await node([COMMAND, 'render', '--timings', 'test/fixtures/calls/resnet50-b256.json', '--output', gif]),
    ).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^Finding slow-op: .*\nActs: .*\n(Rendering: .*\n)+$/),
    });
    const [{ duration, ...stream }] = await probe(gif);
    expect(stream).toMatchObject({ codec_name: 'gif', width: 720, nb_read_frames: '300' });
    expect(Number(duration)).toBeCloseTo(25, 1);
    expect(statSync(gif).size).toBeLessThan(5e6);
  });

  test.each([
    [['--timings', 'summary.json'], 1, /number with --entry[^]*\n {2}2: /],
    [
      ['--timings', resolve('test/fixtures/traces/linear.json.gz'), '--film', 'explainer'],
      1,
      /holds no (CUDA )?event timing/,
    ],
    [['--timings', 'absent.json'], 1, /absent\.json: there is no such file/],
    [['--props', 'typo.json'], 1, /typo\.json: Unknown prop "chanel"/],
    [['summary.json'], 2, /summary\.json.*--timings/],
    [['--slowdown', 'fast'], 2, /--slowdown/],
    [['--locale', 'de'], 2, /ru, en/],
    [['--output', 'video.webm'], 2, /\.mp4 or \.gif/],
    [['--output', 'video.gif', '--fps', '60'], 2, /50 frames a second/],
  ])('refuses %j', async (args, status, message) => {
    const cwd = newFolder();
    put(cwd, 'summary.json', JSON.stringify(SUMMARY));
    put(cwd, 'typo.json', '{"chanel": "@me"}');
    expect(await node([COMMAND, 'render', ...args], { cwd })).toEqual({
      status,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(cwd)).toHaveLength(2);
  });
});
