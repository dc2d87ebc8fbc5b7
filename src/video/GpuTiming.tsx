import type { CSSProperties } from 'react';
import { Html5Audio, staticFile, useRemotionEnvironment, useVideoConfig } from 'remotion';
import { Footer } from '../parts/footer';
import { PicturesContext } from '../parts/picture.view';
import { ThemeContext } from '../parts/theme';
import type { Storyboard } from '../films/storyboard';
import { useAssets } from './assets';
import { Notices } from './Notices';
import { Player } from './Player';

// A contained layer of its own: the browser keeps its pixels for as long as the picture is held.
const CANVAS: CSSProperties = { contain: 'strict', position: 'absolute', willChange: 'transform' };

/** The composition. Its one prop is the storyboard that prepare.ts makes. */
export function GpuTiming(props: Record<string, unknown>) {
  const board = props.board as Storyboard;
  const { layout, theme, schedule } = board;
  const { fps, width, height } = useVideoConfig();
  if (useRemotionEnvironment().isClientSideRendering) {
    throw new Error(
      'A client-side render would have the wrong colour range and an audio track. Choose "Server-side render".',
    );
  }
  if (fps !== schedule.fps) {
    throw new Error(
      `A frame rate of ${fps} would change the video's length. Set the "videoFps" prop instead.`,
    );
  }
  const pictures = useAssets(board.pictures);
  return (
    <ThemeContext value={theme}>
      <PicturesContext value={{ logo: board.logo?.dataUrl, ...pictures }}>
        <svg
          data-part="video"
          width={width}
          height={height}
          viewBox={`0 0 ${layout.width} ${layout.height}`}
          style={{ ...CANVAS, background: theme.background }}
          textRendering="geometricPrecision"
        >
          <Player board={board} />
          <Footer scene={board.footer} />
        </svg>
      </PicturesContext>
      <Notices board={board} />
      {board.silentAudio && <Html5Audio src={staticFile('silence.wav')} />}
    </ThemeContext>
  );
}
