import type { Box } from './geometry';

/** An act that shows code beside its picture. */
interface CodedLayout {
  code: Box;
  picture: Box;
  verdict: Box;
}

/** Where things stand in one shape of video. Scenes place all else inside these boxes. */
export interface Layout {
  width: number;
  height: number;
  /** Multiplies every style's size. */
  typeScale: number;
  chapters: Box;
  title: Box;
  /** For a picture with no code. */
  stage: Box;
  verdict: Box;
  shortCode: CodedLayout;
  longCode: CodedLayout;
  cards: Box & { columns: number };
  cover: { topic: Box; hook: Box; bars: Box };
  /** The footer's bottom line. A second line, if needed, stands above it. */
  footer: Box;
}

const column = (left: number, right: number) => (top: number, bottom: number) => ({
  left,
  top,
  right,
  bottom,
});

function square(): Layout {
  const rows = column(54, 1026);
  const verdict = rows(820, 958);
  return {
    width: 1080,
    height: 1080,
    typeScale: 1,
    chapters: rows(28, 36),
    title: rows(56, 134),
    stage: rows(172, 800),
    verdict,
    shortCode: { code: rows(160, 336), picture: rows(356, 790), verdict },
    longCode: { code: rows(160, 426), picture: rows(466, 780), verdict },
    cards: { ...rows(160, 950), columns: 1 },
    cover: { topic: rows(56, 130), hook: rows(150, 490), bars: rows(530, 930) },
    footer: rows(992, 1026),
  };
}

/** Shorts and Stories lay their controls over the top, the bottom and the right edge. */
function vertical(): Layout {
  const rows = column(54, 954);
  const verdict = rows(1206, 1462);
  return {
    width: 1080,
    height: 1920,
    typeScale: 1.2,
    chapters: rows(226, 234),
    title: rows(256, 438),
    stage: rows(470, 1200),
    verdict,
    shortCode: { code: rows(460, 664), picture: rows(690, 1196), verdict },
    longCode: { code: rows(460, 780), picture: rows(816, 1196), verdict },
    cards: { ...rows(440, 1460), columns: 1 },
    cover: { topic: rows(256, 356), hook: rows(400, 900), bars: rows(950, 1430) },
    footer: rows(1502, 1540),
  };
}

/** Time takes the whole width, and the verdict stands beside the code. */
function wide(): Layout {
  const [rows, left, right] = [column(96, 1824), column(96, 1096), column(1140, 1824)];
  return {
    width: 1920,
    height: 1080,
    typeScale: 1.2,
    chapters: rows(28, 36),
    title: rows(58, 152),
    stage: rows(186, 776),
    verdict: rows(786, 950),
    shortCode: { code: left(186, 420), picture: rows(456, 950), verdict: right(166, 440) },
    longCode: { code: left(186, 506), picture: rows(550, 950), verdict: right(196, 496) },
    cards: { ...rows(186, 940), columns: 2 },
    cover: { topic: rows(58, 144), hook: rows(150, 520), bars: rows(540, 936) },
    footer: rows(988, 1026),
  };
}

export const LAYOUTS = { square: square(), vertical: vertical(), wide: wide() };

export type Shape = keyof typeof LAYOUTS;

export const SHAPES = Object.keys(LAYOUTS) as [Shape, ...Shape[]];
