// Reads a finished video back with ffprobe, so that a faulty file never replaces a good one.
import { ExpectedError } from '../common/errors';
import type { VideoFile } from './encoder';
import { runFfmpegTool } from './ffmpeg';
import { ENCODING, GIF_SCALE, isGif } from './settings';

type Stream = Record<string, unknown>;

/** The keys are ffprobe's own, except for `audio`. */
function listExpectedFields({ path, width, height, fps, frames, silentAudio }: VideoFile) {
  const nb_read_packets = String(frames);
  if (isGif(path))
    return { codec_name: 'gif', width: width * GIF_SCALE, height: height * GIF_SCALE, nb_read_packets };
  return {
    codec_name: ENCODING.codec,
    width,
    height,
    r_frame_rate: `${fps}/1`,
    nb_read_packets,
    pix_fmt: ENCODING.pixelFormat,
    color_space: ENCODING.colorSpace,
    audio: silentAudio,
  };
}

/** Throws unless the file holds the video that was asked for. */
export async function verifyVideo(file: VideoFile): Promise<void> {
  const args = ['-count_packets', '-show_streams', '-of', 'json'];
  const { failed, stdout, stderr } = await runFfmpegTool('ffprobe', [...args, file.path]);
  if (failed || stderr) throw new ExpectedError(`The finished video cannot be read back: ${stderr.trim()}`);
  const { streams } = JSON.parse(stdout) as { streams: Stream[] };
  const found: Stream = {
    ...streams.find((stream) => stream.codec_type === 'video'),
    audio: streams.some((stream) => stream.codec_type === 'audio'),
  };
  const faults = Object.entries(listExpectedFields(file))
    .filter(([field, value]) => found[field] !== value)
    .map(([field, value]) => `${field} is ${String(found[field])}, not ${String(value)}`);
  if (faults.length > 0) throw new ExpectedError(`The finished video is faulty: ${faults.join('; ')}.`);
}
