import { dirname, join } from 'node:path';
import { selectComposition } from '@remotion/renderer';
import { ExpectedError, messageOf } from '../common/errors';
import { COMPOSITION_ID } from '../storyboard/format';
import { postOf } from '../films/explainer/post';
import { parseProps, type Props } from '../storyboard/props';
import { storyboardOf } from '../films/storyboard';
import { subtitlesOf } from '../storyboard/subtitles';
import { stillsOf } from '../storyboard/schedule';
import { captureStills } from './capture';
import { encode } from './encoder';
import { publish, withDraftFolder } from './outputs';
import { withScratchFolder } from './scratch';
import { obtainBrowser, type Session, withBrowser } from './session';
import { bundleSite } from './site';
import { verifyVideo } from './verify';

export interface RenderJob {
  /** Laid over the composition's default props. */
  props: Partial<Props>;
  /** How messages call the measurement. */
  timingsName: string;
  /** An absolute path that ends in .mp4. */
  output: string;
  concurrency: number;
  onNotice: (notice: string) => void;
  onProgress: (framesDone: number, frames: number) => void;
}

async function draw(job: RenderJob, session: Session, serveUrl: string, draftVideo: string) {
  const composition = await selectComposition({
    ...session,
    serveUrl,
    id: COMPOSITION_ID,
    inputProps: job.props,
  });
  const props = parseProps(composition.props);
  const board = storyboardOf(props, job.timingsName);
  const post = postOf(board.script);
  for (const notice of board.notices) job.onNotice(notice);
  if (post.warning) job.onNotice(`Warning: ${post.warning}`);

  const video = { path: draftVideo, frames: composition.durationInFrames, silentAudio: props.silentAudio };
  const capture = {
    session,
    serveUrl,
    composition,
    stills: stillsOf(board.timeline),
    concurrency: job.concurrency,
  };
  const coverCapture = {
    ...capture,
    composition: { ...composition, props: { ...props, cover: true } },
    stills: [{ from: 0, to: 1 }],
  };
  let cover: Uint8Array = new Uint8Array();
  await captureStills(coverCapture, (png) => void (cover = png));
  await encode(video, (append) =>
    captureStills(capture, async (png, frame) => {
      await append(png);
      job.onProgress(frame + 1, video.frames);
    }),
  );
  await verifyVideo(video);
  return {
    cover,
    subtitles: subtitlesOf(board),
    post: post.text,
    props: `${JSON.stringify(props, null, 2)}\n`,
  };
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
      const site = bundleSite(join(scratch, 'site'));
      // Settled before the scratch folder goes, also when the browser fails first.
      const bundled = site.catch(() => undefined);
      try {
        const companions = await withBrowser(browser, async (session) =>
          draw(job, session, await site, draftVideo),
        );
        await publish(draftVideo, companions, job.output);
      } catch (error) {
        await bundled;
        throw explained(error, scratch);
      }
    }),
  );
}

/** Fails now with what would stop a render to `output` later. */
export async function checkCanRender(output: string): Promise<void> {
  await obtainBrowser(process.cwd());
  await withDraftFolder(output, () => Promise.resolve());
}
