import type { Props } from '../props/props';
import { type FrameRange, listStillRanges } from '../storyboard/schedule';
import type { Storyboard } from '../storyboard/storyboard';
import type { History } from '../system/history';
import { withDraftFolder } from './draft-folder';
import { encodeVideo } from './encoder';
import { formatCardSuffix, type Companions, replaceOutputs } from './outputs';
import { formatPropsFile } from './props-file';
import { createFrameDrawer, type DrawFrame, drawStills } from './stills';
import { verifyVideo } from './verify';

export interface RenderJob {
  board: Storyboard;
  /** The props that the storyboard was made from, with their files inline. */
  props: Props;
  /** An absolute path that ends in .mp4 or .gif. */
  output: string;
  /** Also saves each act at rest. */
  cards: boolean;
  concurrency: number;
  history: History;
}

/** A counter on a terminal, and a line for each quarter in a log. */
function showProgress({ from, to }: FrameRange, frames: number): void {
  const line = `Rendering: ${to}/${frames} frames`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${to === frames ? '\n' : ''}`);
  else if (Math.floor((to * 4) / frames) > Math.floor((from * 4) / frames)) console.error(line);
}

async function writeVideo({ board, concurrency }: RenderJob, drawFrame: DrawFrame, path: string) {
  const { layout, schedule, silentAudio } = board;
  const { fps, durationInFrames: frames } = schedule;
  const video = { path, width: layout.width, height: layout.height, fps, frames, silentAudio };
  const stills = listStillRanges(schedule);
  async function* draw(zoom: number, isPreparation = false) {
    for await (const [still, image] of drawStills(stills, (frame) => drawFrame(frame, zoom), concurrency)) {
      yield image.pixels;
      if (!isPreparation) showProgress(still, frames);
    }
  }
  await encodeVideo(video, { frames: stills, draw });
  await verifyVideo(video);
}

async function makeCompanions({ board, props, cards }: RenderJob, drawFrame: DrawFrame): Promise<Companions> {
  const companions: Companions = {
    '.srt': board.subtitles,
    '.cover.png': (await drawFrame(0)).asPng(),
    '.post.txt': board.postRefusal ? undefined : board.post,
    '.props.json': formatPropsFile(props),
  };
  for (const [index, { rest }] of cards ? board.schedule.acts.entries() : [])
    companions[formatCardSuffix(index)] = (await drawFrame(rest)).asPng();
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
