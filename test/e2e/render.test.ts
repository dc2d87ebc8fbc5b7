import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { verifyVideo } from '../../src/render/verify';
import { COLOR } from '../../src/drawing/theme';
import { fixture, SUMMARY } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { CLI, copyOfCheckout, eachFrame, frameDigests, node, probe, REMOTION } from './support';

const newFolder = temporaryFolders();
const checkout = copyOfCheckout(newFolder());
const remotion = (...args: string[]) => node([REMOTION, ...args], { cwd: checkout });
const stock = join(checkout, 'out', 'gpu-timing.mp4');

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

describe('npx remotion render', () => {
  beforeAll(async () => expect(await remotion('render')).toMatchObject({ status: 0 }));

  test('writes a video that Telegram plays at once, with no audio', () => expectPostable(stock));

  test('keeps decoded colours within 3 levels of the palette', async () => {
    const places = [
      [83, 20, 600, 'background'],
      [83, 215, 250, 'cpu'],
      [83, 420, 650, 'gpu'],
      [167, 800, 530, 'panel'],
      [167, 900, 245, 'code'],
      [167, 92, 885, 'wrong'],
      [251, 120, 860, 'event'],
    ] as const;
    const errors: number[] = [];
    await eachFrame(stock, (rgb, frame) => {
      for (const [, x, y, name] of places.filter(([at]) => at === frame)) {
        const wanted = Buffer.from(COLOR[name].slice(1), 'hex');
        errors.push(Math.max(...[0, 1, 2].map((at) => Math.abs(rgb[(y * 1080 + x) * 3 + at] - wanted[at]))));
      }
    });
    expect(errors).toHaveLength(places.length);
    expect(errors.filter((error) => error > 3)).toEqual([]);
  });

  test('gives the same picture as our render, frame for frame', async () => {
    const own = join(newFolder(), 'own.mp4');
    const { status, stderr } = await node(
      [join(checkout, 'bin/gpu-timing-explainer.js'), 'render', '--output', own],
      { cwd: checkout },
    );
    expect({ status, stderr }).toEqual({
      status: 0,
      stderr: expect.stringMatching(/^(Rendering: \d+\/300 frames\n)+$/),
    });
    await expectPostable(own);
    const frames = await frameDigests(stock);
    expect(new Set(frames).size).toBeGreaterThan(150);
    expect(await frameDigests(own)).toEqual(frames);
  });

  test('and our check of a finished file refuses one that is short or cut off', async () => {
    const wanted = { path: stock, frames: 300, silentAudio: false };
    await verifyVideo(wanted);
    await expect(verifyVideo({ ...wanted, frames: 301 })).rejects.toThrow('is 300, not 301');
    const cut = put(newFolder(), 'cut.mp4', readFileSync(stock).subarray(0, statSync(stock).size / 2));
    await expect(verifyVideo({ ...wanted, path: cut })).rejects.toThrow('The finished video');
  });
});

describe('npx remotion render, with props', () => {
  const short = async (props: object) => {
    const output = join(newFolder(), 'short.mp4');
    const file = put(newFolder(), 'props.json', JSON.stringify(props));
    const { status, stdout, stderr } = await remotion(
      'render',
      '--frames=0-11',
      `--props=${file}`,
      `--output=${output}`,
    );
    return { status, said: stdout + stderr, output };
  };

  test('takes a measurement file as the props, prints its finding, and adds silence', async () => {
    const { status, said, output } = await short({ ...fixture('side-stream'), silentAudio: true });
    expect({ status, said }).toEqual({ status: 0, said: expect.stringContaining('Finding missed-work') });
    expect((await probe(output)).map((it) => it.codec_type)).toEqual(['video', 'audio']);
  });

  test('reads a UTF-16 file under public/', async () => {
    put(
      checkout,
      'public/мой замер.json',
      Buffer.from(`\ufeff${JSON.stringify(fixture('tiny'))}\r\n`, 'utf16le'),
    );
    expect(await short({ timings: 'мой замер.json' })).toMatchObject({
      status: 0,
      said: expect.stringContaining('17.1'),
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
      '--frame=251',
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
    put(cwd, 'мои замеры/сводка.json', JSON.stringify(SUMMARY));
    const flags = [
      '--entry',
      '2',
      '--gpu-name',
      'RTX 4090',
      '--locale',
      'en',
      '--hold-seconds',
      '2',
      '--silent-audio',
    ];
    const first = await node(
      [CLI, 'render', '--timings', 'мои замеры/сводка.json', '--output', 'a b/пост.mp4', ...flags],
      { cwd },
    );
    expect(first).toMatchObject({ status: 0 });
    const names = ['.cover.png', '.mp4', '.post.txt', '.props.json', '.srt'].map((ending) => `пост${ending}`);
    expect(readdirSync(join(cwd, 'a b')).sort()).toEqual(names);
    expect(await probe(join(cwd, 'a b/пост.mp4'))).toMatchObject([
      { ...VIDEO, nb_read_frames: '324' },
      { codec_name: 'aac' },
    ]);
    expect(readFileSync(join(cwd, 'a b/пост.post.txt'), 'utf8')).toMatch(/43\.5.ms\nRTX 4090/);
    expect(readFileSync(join(cwd, 'a b/пост.srt'), 'utf8')).toContain('--> 00:00:27,000');

    expect(
      await node([CLI, 'render', '--props', 'a b/пост.props.json', '--output', 'again/пост.mp4'], { cwd }),
    ).toMatchObject({ status: 0 });
    const differs = (name: string) =>
      !readFileSync(join(cwd, 'a b', name)).equals(readFileSync(join(cwd, 'again', name)));
    expect(names.filter(differs)).toEqual([]);
  });

  test.each([
    [['--timings', 'summary.json'], 1, /--entry N[^]*\n {2}2: /],
    [
      ['--timings', join(process.cwd(), 'test/fixtures/traces/linear.json.gz')],
      1,
      /holds no CUDA event timing/,
    ],
    [['--timings', 'absent.json'], 1, /absent\.json: there is no such file/],
    [['--props', 'typo.json'], 1, /typo\.json: Unknown prop "chanel"/],
    [['--slowdown', 'fast'], 2, /--slowdown/],
    [['--locale', 'de'], 2, /ru, en/],
    [['--output', 'video.gif'], 2, /\.mp4/],
  ])('refuses %j', async (args, status, message) => {
    const cwd = newFolder();
    put(cwd, 'summary.json', JSON.stringify(SUMMARY));
    put(cwd, 'typo.json', '{"chanel": "@me"}');
    expect(await node([CLI, 'render', ...args], { cwd })).toEqual({
      status,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(cwd)).toHaveLength(2);
  });
});
