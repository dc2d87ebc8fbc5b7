// Pipes a video's pictures into ffmpeg, which writes an MP4 or a GIF.
import { ExpectedError } from '../common/errors';
import type { FrameRange } from '../storyboard/schedule';
import { withCleanup } from '../system/cleanup';
import { runFfmpegTool } from './ffmpeg';
import { ENCODING, GIF_SCALE, isGif } from './settings';

export interface VideoFile {
  path: string;
  width: number;
  height: number;
  fps: number;
  frames: number;
  silentAudio: boolean;
}

/** The distinct pictures of a video. A still is a picture that is shown for one frame or for several in a row. */
export interface Stills {
  ranges: FrameRange[];
  /** Yields each still once, as RGBA pixels. `zoom` scales the picture. */
  draw: (options: { zoom: number; showsProgress: boolean }) => AsyncIterable<Buffer>;
}

/** The conversion and the tags that Remotion's own encoder uses for this colour space. */
const COLOR_ARGS = [
  ['-vf', 'zscale=matrix=709:range=limited:primariesin=709:primaries=709:transferin=709:transfer=709'],
  ['-pix_fmt', ENCODING.pixelFormat, '-color_range', 'tv'],
  ['-colorspace', '-color_primaries', '-color_trc'].flatMap((tag) => [tag, ENCODING.colorSpace]),
].flat();

/** By default, ffmpeg's thread count follows the number of cores, and its output would differ between machines. */
const THREAD_ARGS = ['-threads', '3', '-filter_threads', '1'];

/**
 * Builds the filter that tells ffmpeg at which frame the Nth still starts, and how many frames it lasts. ffmpeg
 * then repeats a still itself after converting its colours, which costs far less than receiving it again.
 */
function buildTimingFilter(ranges: FrameRange[]): string {
  const held = ranges
    .map(({ from, to }, index) => ({ index, repeats: to - from - 1 }))
    .filter(({ repeats }) => repeats > 0);
  const earlierRepeats = held.map(({ index, repeats }) => `+gt(N,${index})*${repeats}`).join('');
  const ownRepeats = held.map(({ index, repeats }) => `+eq(N,${index})*${repeats}`).join('');
  return `setts=ts='N${earlierRepeats}':duration='1${ownRepeats}'`.replaceAll(',', '\\,');
}

function listInputArgs({ width, height, fps }: VideoFile, stills: Stills, zoom: number): string[] {
  const [columns, rows] = [width * zoom, height * zoom];
  return [
    ['-f', 'image2pipe', '-framerate', String(fps), '-c:v', 'rawvideo', '-pixel_format', 'rgb0'],
    ['-video_size', `${columns}x${rows}`, '-frame_size', String(columns * rows * 4)],
    ['-thread_queue_size', '1', '-bsf:v', buildTimingFilter(stills.ranges), '-i', '-'],
  ].flat();
}

/** Each write waits until ffmpeg has taken the picture, so pictures do not pile up in memory. */
async function pipeIntoFfmpeg(args: string[], pictures: AsyncIterable<Buffer>): Promise<void> {
  const ffmpeg = runFfmpegTool('ffmpeg', args);
  async function waitForExit(): Promise<void> {
    const { failed, stderr } = await ffmpeg;
    if (!failed) return;
    const cause = stderr.includes('No space left') ? 'the disk is full' : stderr.trim();
    throw new ExpectedError(`Cannot encode the video: ${cause || 'ffmpeg was killed'}.`);
  }
  async function writePictures(): Promise<void> {
    for await (const pixels of pictures) {
      const failure = await new Promise((resolve) => ffmpeg.stdin?.write(pixels, resolve));
      if (failure) break;
    }
    ffmpeg.stdin?.end();
  }
  // A write to an encoder that has just died may never call back, so its exit is awaited alongside the writes.
  ffmpeg.stdin?.on('error', () => undefined);
  await withCleanup(
    () => ffmpeg.kill('SIGKILL'),
    () => Promise.race([waitForExit(), writePictures().then(waitForExit)]),
  );
}

const listFrameRateArgs = ({ fps }: VideoFile) => ['-fps_mode', 'cfr', '-r', String(fps)];

function encodeMp4(file: VideoFile, stills: Stills): Promise<void> {
  const silence = `anullsrc=r=48000:cl=stereo,atrim=duration=${file.frames / file.fps}`;
  const args = [
    listInputArgs(file, stills, 1),
    file.silentAudio
      ? ['-filter_complex', `${silence}[silence]`, '-map', '0:v', '-map', '[silence]', '-c:a', 'aac']
      : [],
    ['-c:v', 'libx264', '-crf', String(ENCODING.crf), '-preset', ENCODING.x264Preset, ...COLOR_ARGS],
    THREAD_ARGS,
    [...listFrameRateArgs(file), '-movflags', '+faststart', '-y', file.path],
  ];
  return pipeIntoFfmpeg(args.flat(), stills.draw({ zoom: 1, showsProgress: true }));
}

/** A GIF's palette is chosen from all its pictures. Drawing them twice is cheaper than keeping them in memory. */
async function encodeGif(file: VideoFile, stills: Stills): Promise<void> {
  const input = listInputArgs(file, stills, GIF_SCALE);
  const palettePath = `${file.path}.palette.png`;
  await pipeIntoFfmpeg(
    [...input, '-vf', 'palettegen', '-update', '1', '-y', palettePath],
    stills.draw({ zoom: GIF_SCALE, showsProgress: false }),
  );
  const paletteArgs = ['-i', palettePath, '-filter_complex', 'paletteuse=dither=none:diff_mode=rectangle'];
  await pipeIntoFfmpeg(
    [...input, ...paletteArgs, ...listFrameRateArgs(file), '-y', file.path],
    stills.draw({ zoom: GIF_SCALE, showsProgress: true }),
  );
}

export function encodeVideo(file: VideoFile, stills: Stills): Promise<void> {
  return isGif(file.path) ? encodeGif(file, stills) : encodeMp4(file, stills);
}
