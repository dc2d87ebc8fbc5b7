import { spawn, type SpawnOptions } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundle } from '@remotion/bundler';
import { ensureBrowser, type HeadlessBrowser, openBrowser, renderFrames } from '@remotion/renderer';
import { chromium, type Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { beforeAll } from 'vitest';
import { type Storyboard, buildStoryboard, getVideoConfig } from '../../src/storyboard/storyboard';
import { findBrowser } from '../../src/remotion-cli/browser';
import { adaptBundleForRender } from '../../src/remotion-cli/bundler-overrides';
import { runFfmpegTool } from '../../src/render/ffmpeg';
import { createFrameDrawer } from '../../src/render/stills';
import { parseProps } from '../../src/props/parse-props';
import { fixturePath } from '../support/cases';
import { temporaryFolders } from '../support/folders';

export const REMOTION = resolve('node_modules/@remotion/cli/remotion-cli.js');

export function start(command: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(command, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
    env: { ...process.env, ...options.env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = new Promise<typeof output & { status: number | null }>((settle, fail) =>
    child.on('error', fail).on('close', (status) => settle({ status, ...output })),
  );
  return { child, output, done };
}

export const node = (args: string[], options?: SpawnOptions) => start(process.execPath, args, options).done;

export async function probe(video: string) {
  const { stdout } = await runFfmpegTool('ffprobe', ['-count_frames', '-show_streams', '-of', 'json', video]);
  return JSON.parse(stdout).streams;
}

/** For a poll. It starts no process until the file is there. */
export const probeIfThere = async (video: string) => (existsSync(video) ? probe(video).catch(() => []) : []);

export interface Stage {
  browser: HeadlessBrowser;
  serveUrl: string;
}

/** The real composition, bundled, and a real browser for the file's tests. */
export function openStage(): Stage {
  const outDir = temporaryFolders()();
  const stage = {} as Stage;
  beforeAll(async () => {
    const entryPoint = resolve('test/e2e/audit/reel.tsx');
    [stage.browser, stage.serveUrl] = await Promise.all([
      openBrowser('chrome', { ...findBrowser(process.cwd()), logLevel: 'error' }),
      bundle({
        entryPoint,
        outDir,
        rspack: true,
        enableCaching: false,
        // Remotion would read the source map anew for each capture.
        rspackOverride: async (config) => ({ ...(await adaptBundleForRender(config)), devtool: false }),
      }),
    ]);
    return () => stage.browser.close({ silent: true });
  });
  return stage;
}

/** A tab to use as a person would, for the file's tests. It reaches this machine only. */
export function openPage(): { page: Page } {
  const opened = {} as { page: Page };
  beforeAll(async () => {
    const executablePath =
      findBrowser(process.cwd())?.browserExecutable ?? ((await ensureBrowser()) as any).path;
    const browser = await chromium.launch({ executablePath });
    opened.page = await browser.newPage({ viewport: { width: 1600, height: 1100 } });
    opened.page.setDefaultTimeout(120_000);
    // React's development build records each component for a debugger, if it finds these, and Playwright is one.
    await opened.page.addInitScript('delete console.createTask; delete console.timeStamp;');
    await opened.page.route(
      (url) => url.hostname !== 'localhost',
      (route) => route.abort(),
    );
    return () => browser.close();
  });
  return opened;
}

export const boardFrom = (props: object) => buildStoryboard(parseProps({ ...props }));

/** Joins films of one shape into one that a single tab can play. `frames` are those chosen of each film. */
export function joinFilms(films: Storyboard[], choose: (film: Storyboard) => number[]) {
  const length = Math.max(...films.map(({ schedule }) => schedule.durationInFrames));
  const schedule = { ...films[0].schedule, durationInFrames: length * films.length };
  const frames = films.map((film, at) => choose(film).map((frame) => at * length + frame));
  return { board: { ...films[0], reel: films, length, schedule }, frames };
}

/** Has Remotion take these frames in the browser. With one tab, they come in order. */
export async function capture(
  { browser, serveUrl }: Stage,
  board: Storyboard,
  frames: number[],
  onFrame: (png: Buffer, frame: number) => Promise<void> | void,
  concurrency = 1,
) {
  await renderFrames({
    ...findBrowser(process.cwd()),
    puppeteerInstance: browser,
    serveUrl,
    composition: { id: 'GpuTiming', defaultProps: {}, ...getVideoConfig(board) } as any,
    concurrency,
    frames,
    imageFormat: 'png',
    inputProps: {},
    outputDir: null,
    muted: true,
    logLevel: 'error',
    onStart: () => undefined,
    onFrameUpdate: () => undefined,
    onFrameBuffer: onFrame,
  });
}

/** These frames as `render` draws them, with no browser. */
export async function drawFrames(board: Storyboard, frames: number[]): Promise<Buffer[]> {
  const drawFrame = await createFrameDrawer(board);
  return Promise.all(frames.map(async (frame) => (await drawFrame(frame)).asPng()));
}

/** A checkout of its own for a test that changes files, with the fixture as its measurement. */
export function copyOfCheckout(folder: string): string {
  const files = [
    'bin',
    'src',
    'examples',
    'public',
    'package.json',
    'package-lock.json',
    'remotion.config.ts',
    'tsconfig.json',
  ];
  for (const name of files) cpSync(name, join(folder, name), { recursive: true });
  cpSync(fixturePath('linear'), join(folder, 'public', 'timings.json'));
  // Remotion clears its cache when the config changes, so checkouts that run at once must not share it.
  mkdirSync(join(folder, 'node_modules'));
  for (const name of readdirSync('node_modules').filter((it) => !it.startsWith('.')))
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
  return folder;
}

/** Each frame of a square video as 54 by 54 levels of grey. */
export async function readThumbnails(video: string): Promise<Buffer[]> {
  const frames: Buffer[] = [];
  const small = ['-vf', 'scale=54:54:flags=area', '-pix_fmt', 'gray'];
  await decode(['-i', resolve(video), ...small], 54 * 54, (grey) => frames.push(Buffer.from(grey)));
  return frames;
}

/** How far a decoded frame is from a picture, in levels of green a pixel. */
export function meanError(rgb: Buffer, picture: string): number {
  const { data } = PNG.sync.read(readFileSync(picture));
  let error = 0;
  for (let pixel = 0; pixel < 1080 ** 2; pixel++) error += Math.abs(rgb[pixel * 3 + 1] - data[pixel * 4 + 1]);
  return error / 1080 ** 2;
}

/** To RGB by the file's own colour tags, as a player decodes it. */
const AS_RGB = ['-vf', 'scale=flags=accurate_rnd+full_chroma_int', '-pix_fmt', 'rgb24'];
const RGB_BYTES = 1080 * 1080 * 3;

export const eachFrame = (video: string, onFrame: (rgb: Buffer) => unknown) =>
  decode(['-i', resolve(video), ...AS_RGB], RGB_BYTES, onFrame);

/** One frame of a video at 12 fps. */
export async function frameAt(video: string, frame: number): Promise<Buffer> {
  const frames: Buffer[] = [];
  const part = ['-ss', `${Math.max(0, frame - 0.5) / 12}`, '-i', resolve(video), '-frames:v', '1'];
  await decode([...part, ...AS_RGB], RGB_BYTES, (rgb) => frames.push(rgb));
  return frames[0];
}

async function decode(args: string[], bytesPerFrame: number, onFrame: (pixels: Buffer) => unknown) {
  const ffmpeg = runFfmpegTool('ffmpeg', [...args, '-c:v', 'rawvideo', '-f', 'image2pipe', '-'], {
    buffer: false,
  });
  const pixels = Buffer.alloc(bytesPerFrame);
  let filled = 0;
  for await (const chunk of ffmpeg.stdout!) {
    for (let at = 0; at < chunk.length;) {
      const copied = chunk.copy(pixels, filled, at);
      at += copied;
      filled = (filled + copied) % pixels.length;
      if (filled === 0) onFrame(pixels);
    }
  }
  await ffmpeg;
}
