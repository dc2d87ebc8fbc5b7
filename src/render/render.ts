// Renders a storyboard with no browser: draws its frames, encodes them, and writes the files beside the video.
import type { Props } from '../props/props';
import { type FrameRange, listStillRanges } from '../storyboard/schedule';
import type { Storyboard } from '../storyboard/storyboard';
import type { History } from '../system/history';
import { withDraftFolder } from './draft-folder';
import { encodeVideo, type Stills } from './encoder';
import { formatActPictureSuffix, type Companions, replaceOutputs } from './outputs';
import { formatPropsFile } from './props-file';
import { createFrameDrawer, type DrawFrame, drawStills } from './stills';
import { verifyVideo } from './verify';

interface RenderJob {
  board: Storyboard;
  /** The props that the storyboard was made from, with their files inline. */
  props: Props;
  /** An absolute path that ends in .mp4 or .gif. */
  output: string;
  /** Whether to also save a picture of each act after its motion has ended. */
  savesActPictures: boolean;
  concurrency: number;
  history: History;
}

/** A terminal gets a running counter. A log gets one line for each quarter of the video. */
function showProgress({ from, to }: FrameRange, frameCount: number): void {
  const line = `Rendering: ${to}/${frameCount} frames`;
  const countQuarters = (frame: number) => Math.floor((frame * 4) / frameCount);
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${to === frameCount ? '\n' : ''}`);
  else if (countQuarters(to) > countQuarters(from)) console.error(line);
}

async function writeVideo({ board, concurrency }: RenderJob, drawFrame: DrawFrame, path: string) {
  const { layout, schedule, silentAudio } = board;
  const { fps, durationInFrames: frames } = schedule;
  const video = { path, width: layout.width, height: layout.height, fps, frames, silentAudio };
  const ranges = listStillRanges(schedule);
  const draw: Stills['draw'] = async function* ({ zoom, showsProgress }) {
    for await (const [range, image] of drawStills(ranges, (frame) => drawFrame(frame, zoom), concurrency)) {
      yield image.pixels;
      if (showsProgress) showProgress(range, frames);
    }
  };
  await encodeVideo(video, { ranges, draw });
  await verifyVideo(video);
}

async function makeCompanions(job: RenderJob, drawFrame: DrawFrame): Promise<Companions> {
  const { board, props, savesActPictures } = job;
  const companions: Companions = {
    '.srt': board.subtitles,
    '.cover.png': (await drawFrame(0)).asPng(),
    '.post.txt': board.postRefusal ? undefined : board.post,
    '.props.json': formatPropsFile(props),
  };
  if (!savesActPictures) return companions;
  for (const [index, { rest }] of board.schedule.acts.entries())
    companions[formatActPictureSuffix(index)] = (await drawFrame(rest)).asPng();
  return companions;
}

/** Renders the video and its companions, and puts them in place only once all are whole. */
export async function renderVideo(job: RenderJob): Promise<void> {
  const drawFrame = await createFrameDrawer(job.board);
  await withDraftFolder(job.output, async (draftVideo) => {
    await writeVideo(job, drawFrame, draftVideo);
    replaceOutputs(draftVideo, await makeCompanions(job, drawFrame), job.output, job.history);
  });
}
