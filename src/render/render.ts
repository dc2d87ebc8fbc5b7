import { dirname, join } from 'node:path';
import { ExpectedError, messageOf } from '../common/errors';
import type { Storyboard } from '../films/storyboard';
import type { Props } from '../films/props';
import { stillsOf } from '../films/schedule';
import type { History } from '../system/history';
import { captureStills } from './capture';
import { encode } from './encoder';
import { cardEnding, type Companions, publish, withDraftFolder } from './outputs';
import { savedProps } from './saved-props';
import { withScratchFolder } from './scratch';
import { obtainBrowser, type Session, withBrowser } from './session';
import { obtainSite } from './site';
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
function showProgress(done: number, frames: number): void {
  const line = `Rendering: ${done}/${frames} frames`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === frames ? '\n' : ''}`);
  else if (Math.floor((done * 4) / frames) > Math.floor(((done - 1) * 4) / frames)) console.error(line);
}

async function draw(job: RenderJob, session: Session, serveUrl: string, path: string): Promise<Companions> {
  const { board, concurrency } = job;
  const { layout, schedule, silentAudio } = board;
  const { fps, durationInFrames: frames } = schedule;
  const video = { path, width: layout.width, height: layout.height, fps, frames, silentAudio };
  const companions: Companions = {
    '.srt': board.subtitles,
    '.cover.png': '',
    '.post.txt': board.postRefusal ? undefined : board.post,
    '.props.json': savedProps(job.props),
  };
  const cards = job.cards ? schedule.acts.map(({ rest }, index) => [rest, cardEnding(index)] as const) : [];
  const keptFrames = new Map([[0, '.cover.png'], ...cards]);

  const capture = { session, serveUrl, board, stills: stillsOf(schedule), concurrency };
  await encode(video, (append) =>
    captureStills(capture, async (png, frame) => {
      const ending = keptFrames.get(frame);
      if (ending) companions[ending] = png;
      await append(png);
      showProgress(frame + 1, frames);
    }),
  );
  await verifyVideo(video);
  return companions;
}

function explained(error: unknown, scratch: string): ExpectedError {
  if (error instanceof ExpectedError) return error;
  const message = messageOf(error);
  return new ExpectedError(
    /ENOSPC|No space left/i.test(message)
      ? `Cannot write to the temporary folder ${dirname(scratch)}: the disk is full.`
      : `The render failed: ${message}`,
  );
}

/** Renders the video and its companions, and puts them in place only once all are whole. */
export async function render(job: RenderJob): Promise<void> {
  const browser = await obtainBrowser(process.cwd());
  await withDraftFolder(job.output, (draftVideo) =>
    withScratchFolder(async (scratch) => {
      const site = obtainSite(join(scratch, 'site'));
      // Settled before the scratch folder goes, also when the browser fails first.
      const bundled = site.catch(() => undefined);
      try {
        const companions = await withBrowser(browser, async (session) =>
          draw(job, session, await site, draftVideo),
        );
        publish(draftVideo, companions, job.output, job.history);
      } catch (error) {
        await bundled;
        throw explained(error, scratch);
      }
    }),
  );
}
