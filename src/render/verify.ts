import { z } from 'zod';
import { ExpectedError } from '../common/errors';
import { FPS, SIDE } from '../storyboard/format';
import type { VideoFile } from './encoder';
import { runFf } from './ffmpeg';
import { ENCODING } from './settings';

const probed = z.object({ streams: z.array(z.record(z.string(), z.unknown())) });

/** Reads the finished file back, and throws unless it is the video that was asked for. */
export async function verifyVideo({ path, frames, silentAudio }: VideoFile): Promise<void> {
  const { failed, stdout, stderr } = await runFf('ffprobe', [
    '-count_packets',
    '-show_streams',
    '-of',
    'json',
    path,
  ]);
  if (failed || stderr) throw new ExpectedError(`The finished video cannot be read back: ${stderr.trim()}`);
  const { streams } = probed.parse(JSON.parse(stdout));
  const found: Record<string, unknown> = {
    ...streams.find((stream) => stream.codec_type === 'video'),
    audio: streams.some((stream) => stream.codec_type === 'audio'),
  };
  const wanted = {
    codec_name: ENCODING.codec,
    width: SIDE,
    height: SIDE,
    r_frame_rate: `${FPS}/1`,
    nb_read_packets: String(frames),
    pix_fmt: ENCODING.pixelFormat,
    color_space: ENCODING.colorSpace,
    audio: silentAudio,
  };
  const faults = Object.entries(wanted)
    .filter(([field, value]) => found[field] !== value)
    .map(([field, value]) => `${field} is ${String(found[field])}, not ${String(value)}`);
  if (faults.length > 0) throw new ExpectedError(`The finished video is faulty: ${faults.join('; ')}.`);
}
