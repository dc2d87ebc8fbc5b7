// Draws one frame of a storyboard as SVG. Remotion shows it in a browser, and the `render` command rasterises its markup.
import type { CSSProperties } from 'react';
import { mapValues } from '../common/collections';
import { Captions } from '../parts/captions';
import { Chapters } from '../parts/chapters';
import { Cover } from '../parts/cover';
import { Footer } from '../parts/footer';
import { progressBetween } from '../parts/geometry';
import { easeInOut } from '../parts/motion';
import { SVG_NAMESPACE } from '../parts/picture/picture';
import { type Pictures, PicturesContext } from '../parts/picture/picture.view';
import { Fade } from '../parts/shapes';
import { ThemeContext } from '../parts/theme';
import { ACTS } from '../storyboard/acts';
import { CardView } from '../storyboard/acts/card/act';
import { type Pose, serializePose } from '../storyboard/schedule';
import type { StagedAct } from '../storyboard/act-sequence';
import type { Storyboard } from '../storyboard/storyboard';

/** Draws an act and its captions. Without `cues`, it draws the act's last frame. */
function ActWithCaptions({
  act,
  cues = mapValues(act.cues, () => 1),
}: {
  act: StagedAct;
  cues?: Pose['cues'];
}) {
  // Each view takes the scene of its own act, which the compiler cannot follow through `kind`.
  const View = (act.kind === 'card' ? CardView : ACTS[act.kind].View) as (typeof ACTS)['call']['View'];
  return (
    <>
      <View scene={act.scene} cues={cues} />
      <Captions
        scene={act.captionsScene}
        tone={act.captions.tone}
        entered={cues.enter ?? 1}
        concluded={cues.verdict ?? 1}
        led={cues.lead ?? 1}
      />
    </>
  );
}

/**
 * Draws the act that is playing. At its start, the previous act or the cover fades out on top of it. At the end of
 * the video, it fades out itself, and the cover returns.
 */
function CurrentAct({ board: { acts, cover, layout }, pose }: { board: Storyboard; pose: Pose }) {
  const { clear = 1, enter = 1 } = pose.cues;
  const act = acts[pose.act];
  const previous = acts[pose.act - 1];
  const actOpacity = 1 - progressBetween(pose.closing, 0, 0.5);
  return (
    <>
      {act && actOpacity > 0 && (
        <g opacity={actOpacity}>
          <g opacity={previous ? 1 : clear}>
            <Chapters box={layout.chapters} count={acts.length} reached={pose.act + easeInOut(enter)} />
          </g>
          {clear > 0 && <ActWithCaptions act={act} cues={pose.cues} />}
        </g>
      )}
      {clear < 1 && (
        <g opacity={(1 - clear) ** 1.5}>
          {previous ? <ActWithCaptions act={previous} /> : <Cover scene={cover} />}
        </g>
      )}
      <Fade shown={progressBetween(pose.closing, 0.4, 1)} dy={24}>
        <Cover scene={cover} />
      </Fade>
    </>
  );
}

interface FrameProps {
  board: Storyboard;
  pose: Pose;
  pictures: Omit<Pictures, 'logo'>;
  style?: CSSProperties;
}

export function Frame({ board, pose, pictures, style }: FrameProps) {
  const { width, height } = board.layout;
  return (
    <ThemeContext value={board.theme}>
      <PicturesContext value={{ logo: board.logo?.dataUrl, ...pictures }}>
        <svg
          xmlns={SVG_NAMESPACE}
          data-part="video"
          width={width}
          height={height}
          viewBox={`0 0 ${width} ${height}`}
          style={style}
          textRendering="geometricPrecision"
          xmlSpace="preserve"
        >
          {/* A new key makes a browser repaint the whole frame. Otherwise anti-aliased edges would depend on earlier frames. */}
          <rect key={serializePose(pose)} width={width} height={height} fill={board.theme.background} />
          <CurrentAct board={board} pose={pose} />
          <Footer scene={board.footer} />
        </svg>
      </PicturesContext>
    </ThemeContext>
  );
}
