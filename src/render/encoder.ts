import { appendFileSync } from 'node:fs';
import { ExpectedError } from '../common/errors';
import { withCleanup } from '../system/cleanup';
import { writing } from '../system/file-errors';
import { runFf } from './remotion-internals';
import { ENCODING } from './settings';

export interface VideoFile {
  path: string;
  width: number;
  height: number;
  fps: number;
  frames: number;
  silentAudio: boolean;
}

/** Calls `append` with each frame in turn. */
type Supply = (append: (png: Buffer) => Promise<void> | void) => Promise<void>;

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

const PICTURES = ['-f', 'image2pipe', '-c:v', ENCODING.imageFormat];
const framesFrom = (input: string, fps: number) => ['-framerate', String(fps), ...PICTURES, '-i', input];

/** Appending waits for the encoder, so memory does not grow. */
async function ffmpeg(args: string[], supply: Supply = () => Promise.resolve()): Promise<void> {
  const running = runFf('ffmpeg', args);
  async function finished(): Promise<void> {
    const { failed, stderr } = await running;
    if (!failed) return;
    const cause = stderr.includes('No space left') ? 'the disk is full' : stderr.trim();
    throw new ExpectedError(`Cannot encode the video: ${cause || 'ffmpeg was killed'}.`);
  }
  // A write to an encoder that has just died may never call back, so its end is watched beside the writes.
  running.stdin?.on('error', () => undefined);
  const append = (png: Buffer) => new Promise<void>((resolve) => running.stdin?.write(png, () => resolve()));
  const endInput = () => void running.stdin?.end();
  await withCleanup(
    () => running.kill('SIGKILL'),
    () => Promise.race([finished(), supply(append).then(endInput).then(finished)]),
  );
}

function encodeMp4({ path, fps, frames, silentAudio }: VideoFile, supply: Supply): Promise<void> {
  const silence = `anullsrc=r=48000:cl=stereo,atrim=duration=${frames / fps}`;
  const args = [
    framesFrom('-', fps),
    silentAudio
      ? ['-filter_complex', `${silence}[silence]`, '-map', '0:v', '-map', '[silence]', '-c:a', 'aac']
      : [],
    ['-c:v', 'libx264', '-crf', String(ENCODING.crf), '-preset', ENCODING.x264Preset, ...COLOR],
    ['-movflags', '+faststart', '-y', path],
  ];
  return ffmpeg(args.flat(), supply);
}

/** The palette needs all the frames first. They wait on disk: ffmpeg would hold them unpacked in memory. */
async function encodeGif({ path, width, height, fps }: VideoFile, supply: Supply): Promise<void> {
  const [frames, palette] = [`${path}.frames`, `${path}.palette.png`];
  await supply((png) => writing('the frames of the GIF', () => appendFileSync(frames, png)));
  const scale = `scale=${width * GIF_SCALE}:${height * GIF_SCALE}:flags=area`;
  await ffmpeg([...framesFrom(frames, fps), '-vf', `${scale},palettegen`, '-y', palette]);
  const mapping = `${scale}[small];[small][1:v]paletteuse=dither=none:diff_mode=rectangle`;
  await ffmpeg([...framesFrom(frames, fps), '-i', palette, '-filter_complex', `[0:v]${mapping}`, '-y', path]);
}

export function encode(file: VideoFile, supply: Supply): Promise<void> {
  return (isGif(file.path) ? encodeGif : encodeMp4)(file, supply);
}
