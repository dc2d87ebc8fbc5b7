import { ExpectedError } from '../common/errors';
import type { FrameRange } from '../storyboard/schedule';
import { withCleanup } from '../system/cleanup';
import { runFfmpegTool } from './remotion-internals';
import { ENCODING } from './settings';

export interface VideoFile {
  path: string;
  width: number;
  height: number;
  fps: number;
  frames: number;
  silentAudio: boolean;
}

/** The pictures of a video, each of which is shown for one frame or more. */
export interface Stills {
  frames: FrameRange[];
  /** Yields each picture once, as RGBA at this scale. A pass that is only a preparation shows no progress. */
  draw: (zoom: number, isPreparation?: boolean) => AsyncIterable<Buffer>;
}

export const isGif = (path: string): boolean => /\.gif$/i.test(path);

export const GIF_SCALE = 2 / 3;
/** A GIF counts time in hundredths of a second, and players stretch a frame shorter than two. */
export const GIF_MAX_FPS = 50;

/** The conversion and the tags that Remotion's own encoder uses for this colour space. */
const COLOR = [
  ['-vf', 'zscale=matrix=709:range=limited:primariesin=709:primaries=709:transferin=709:transfer=709'],
  ['-pix_fmt', ENCODING.pixelFormat, '-color_range', 'tv'],
  ['-colorspace', '-color_primaries', '-color_trc'].flatMap((tag) => [tag, ENCODING.colorSpace]),
].flat();

/** By default, each core of the machine would get threads with frames of their own, and the bytes would differ. */
const FEW_THREADS = ['-threads', '3', '-filter_threads', '1'];

/**
 * A filter that gives the Nth picture its first frame and its length. ffmpeg then repeats a held picture itself,
 * after converting its colours, which costs far less than receiving it again.
 */
function timeStills(stills: FrameRange[]): string {
  const holds = stills.map(({ from, to }, place) => ({ place, extra: to - from - 1 }));
  const addExtras = (test: 'gt' | 'eq') =>
    holds.map(({ place, extra }) => (extra > 0 ? `+${test}(N,${place})*${extra}` : '')).join('');
  return `setts=ts='N${addExtras('gt')}':duration='1${addExtras('eq')}'`.replaceAll(',', '\\,');
}

function rawInput({ width, height, fps }: VideoFile, stills: Stills, zoom: number): string[] {
  const [columns, rows] = [width * zoom, height * zoom];
  return [
    ['-f', 'image2pipe', '-framerate', String(fps), '-c:v', 'rawvideo', '-pixel_format', 'rgb0'],
    ['-video_size', `${columns}x${rows}`, '-frame_size', String(columns * rows * 4)],
    ['-thread_queue_size', '1', '-bsf:v', timeStills(stills.frames), '-i', '-'],
  ].flat();
}

/** Each write waits for the encoder, so memory does not grow. */
async function ffmpeg(args: string[], pictures: AsyncIterable<Buffer>): Promise<void> {
  const running = runFfmpegTool('ffmpeg', args);
  async function finished(): Promise<void> {
    const { failed, stderr } = await running;
    if (!failed) return;
    const cause = stderr.includes('No space left') ? 'the disk is full' : stderr.trim();
    throw new ExpectedError(`Cannot encode the video: ${cause || 'ffmpeg was killed'}.`);
  }
  async function feed(): Promise<void> {
    for await (const pixels of pictures) {
      const failure = await new Promise((resolve) => running.stdin?.write(pixels, resolve));
      if (failure) break;
    }
    running.stdin?.end();
  }
  // A write to an encoder that has just died may never call back, so its end is watched beside the writes.
  running.stdin?.on('error', () => undefined);
  await withCleanup(
    () => running.kill('SIGKILL'),
    () => Promise.race([finished(), feed().then(finished)]),
  );
}

const everyFrame = ({ fps }: VideoFile) => ['-fps_mode', 'cfr', '-r', String(fps)];

function encodeMp4(file: VideoFile, stills: Stills): Promise<void> {
  const silence = `anullsrc=r=48000:cl=stereo,atrim=duration=${file.frames / file.fps}`;
  const args = [
    rawInput(file, stills, 1),
    file.silentAudio
      ? ['-filter_complex', `${silence}[silence]`, '-map', '0:v', '-map', '[silence]', '-c:a', 'aac']
      : [],
    ['-c:v', 'libx264', '-crf', String(ENCODING.crf), '-preset', ENCODING.x264Preset, ...COLOR],
    FEW_THREADS,
    [...everyFrame(file), '-movflags', '+faststart', '-y', file.path],
  ];
  return ffmpeg(args.flat(), stills.draw(1));
}

/** The palette needs all the pictures first. Drawing them twice is cheaper than keeping them. */
async function encodeGif(file: VideoFile, stills: Stills): Promise<void> {
  const [input, palette] = [rawInput(file, stills, GIF_SCALE), `${file.path}.palette.png`];
  await ffmpeg([...input, '-vf', 'palettegen', '-update', '1', '-y', palette], stills.draw(GIF_SCALE, true));
  const mapping = ['-i', palette, '-filter_complex', 'paletteuse=dither=none:diff_mode=rectangle'];
  await ffmpeg([...input, ...mapping, ...everyFrame(file), '-y', file.path], stills.draw(GIF_SCALE));
}

export function encodeVideo(file: VideoFile, stills: Stills): Promise<void> {
  return (isGif(file.path) ? encodeGif : encodeMp4)(file, stills);
}
