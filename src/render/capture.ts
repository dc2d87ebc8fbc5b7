import { renderFrames } from '@remotion/renderer';
import { type Storyboard, videoConfigOf } from '../films/storyboard';
import type { Frames } from '../films/schedule';
import type { Session } from './session';
import { ENCODING } from './settings';

const COMPOSITION = {
  id: 'GpuTiming',
  defaultProps: {},
  defaultCodec: null,
  defaultOutName: null,
  defaultVideoImageFormat: null,
  defaultPixelFormat: null,
  defaultProResProfile: null,
  defaultSampleRate: null,
};

export interface Capture {
  session: Session;
  serveUrl: string;
  board: Storyboard;
  stills: Frames[];
  concurrency: number;
}

/** Takes one screenshot per still, and hands it over once for each of the still's frames, in order. */
export async function captureStills(
  capture: Capture,
  onFrame: (png: Buffer, frame: number) => Promise<void> | void,
) {
  const { session, serveUrl, board, stills, concurrency } = capture;
  const early = new Map<number, Buffer>();
  let next = 0;
  async function handOver(): Promise<void> {
    for (let still = stills[next]; still; still = stills[++next]) {
      const png = early.get(still.from);
      if (!png) return;
      early.delete(still.from);
      for (let frame = still.from; frame < still.to; frame++) await onFrame(png, frame);
    }
  }

  let handedOver = Promise.resolve();
  await renderFrames({
    ...session,
    serveUrl,
    composition: { ...COMPOSITION, ...videoConfigOf(board) },
    concurrency,
    frames: stills.map((still) => still.from),
    imageFormat: ENCODING.imageFormat,
    inputProps: {},
    outputDir: null,
    muted: true,
    onStart: () => undefined,
    onFrameUpdate: () => undefined,
    onFrameBuffer: (png, frame) => {
      early.set(frame, png);
      handedOver = handedOver.then(handOver);
      return handedOver;
    },
  });
}
