import { ExpectedError } from '../common/errors';
import { FPS } from '../storyboard/format';
import { withCleanup } from '../system/cleanup';
import { runFf } from './ffmpeg';
import { ENCODING } from './settings';

export interface VideoFile {
  path: string;
  frames: number;
  silentAudio: boolean;
}

/** The conversion and the tags that Remotion's own encoder uses for this colour space. */
const COLOR = [
  ['-vf', 'zscale=matrix=709:range=limited:primariesin=709:primaries=709:transferin=709:transfer=709'],
  ['-pix_fmt', ENCODING.pixelFormat, '-color_range', 'tv'],
  ['-colorspace', '-color_primaries', '-color_trc'].flatMap((tag) => [tag, ENCODING.colorSpace]),
].flat();

function argumentsFor({ path, frames, silentAudio }: VideoFile): string[] {
  const silence = `anullsrc=r=48000:cl=stereo,atrim=duration=${frames / FPS}`;
  return [
    ['-framerate', String(FPS), '-f', 'image2pipe', '-c:v', ENCODING.imageFormat, '-i', '-'],
    silentAudio
      ? ['-filter_complex', `${silence}[silence]`, '-map', '0:v', '-map', '[silence]', '-c:a', 'aac']
      : [],
    ['-c:v', 'libx264', '-crf', String(ENCODING.crf), '-preset', ENCODING.x264Preset, ...COLOR],
    ['-movflags', '+faststart', '-y', path],
  ].flat();
}

/** Encodes the frames that `supply` appends. Appending waits for the encoder, so memory does not grow. */
export async function encode(
  file: VideoFile,
  supply: (append: (png: Buffer) => Promise<void>) => Promise<void>,
) {
  const ffmpeg = runFf('ffmpeg', argumentsFor(file));
  async function finished(): Promise<void> {
    const { failed, stderr } = await ffmpeg;
    if (!failed) return;
    const cause = stderr.includes('No space left')
      ? 'the disk is full'
      : stderr.trim() || 'ffmpeg was killed';
    throw new ExpectedError(`Cannot encode the video: ${cause}.`);
  }
  // A write to an encoder that has just died may never call back, so its end is watched beside the writes.
  ffmpeg.stdin?.on('error', () => undefined);
  const append = (png: Buffer) => new Promise<void>((resolve) => ffmpeg.stdin?.write(png, () => resolve()));
  await withCleanup(
    () => ffmpeg.kill('SIGKILL'),
    () =>
      Promise.race([
        finished(),
        supply(append)
          .then(() => ffmpeg.stdin?.end())
          .then(finished),
      ]),
  );
}
