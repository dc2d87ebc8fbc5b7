// Where the title, the picture, the code and the footer go, in pixels, for each shape of video.
import type { Box } from './geometry';

/** The boxes of an act that shows code together with its picture. */
interface CodeLayout {
  code: Box;
  picture: Box;
  verdict: Box;
}

/** The main boxes of one shape of video. An act places everything that it draws inside them. */
export interface Layout {
  width: number;
  height: number;
  /** Multiplies the font size of every text style. */
  typeScale: number;
  /** The progress bar at the top. */
  chapters: Box;
  title: Box;
  /** The room for the picture of an act that shows no code. */
  stage: Box;
  /** The room for the headline and the detail with which an act concludes. */
  verdict: Box;
  withCode: CodeLayout;
  /** The explainer's last act has a picture and a few low cards. */
  summary: { picture: Box; cards: Layout['cards'] };
  /** The room for the checklist's cards. */
  cards: Box & { columns: number };
  cover: { topic: Box; fact: Box; bars: Box };
  /** The footer's bottom line. A second line, if needed, stands above it. */
  footer: Box;
}

/** Returns a function that makes boxes between these left and right edges. */
function createColumn(left: number, right: number) {
  return (top: number, bottom: number): Box => ({ left, top, right, bottom });
}

function createSquareLayout(): Layout {
  const rows = createColumn(54, 1026);
  const verdict = rows(820, 958);
  return {
    width: 1080,
    height: 1080,
    typeScale: 1,
    chapters: rows(28, 36),
    title: rows(56, 134),
    stage: rows(172, 800),
    verdict,
    withCode: { code: rows(146, 452), picture: rows(472, 816), verdict },
    summary: { picture: rows(146, 548), cards: { ...rows(570, 962), columns: 1 } },
    cards: { ...rows(160, 950), columns: 1 },
    cover: { topic: rows(56, 130), fact: rows(150, 490), bars: rows(530, 930) },
    footer: rows(992, 1026),
  };
}

/** The top, the bottom and the right edge stay empty, because Shorts and Stories lay their controls there. */
function createVerticalLayout(): Layout {
  const rows = createColumn(54, 954);
  const verdict = rows(1206, 1462);
  return {
    width: 1080,
    height: 1920,
    typeScale: 1.2,
    chapters: rows(226, 234),
    title: rows(256, 438),
    stage: rows(470, 1200),
    verdict,
    withCode: { code: rows(452, 782), picture: rows(806, 1200), verdict },
    summary: { picture: rows(450, 930), cards: { ...rows(960, 1460), columns: 1 } },
    cards: { ...rows(440, 1460), columns: 1 },
    cover: { topic: rows(256, 356), fact: rows(400, 900), bars: rows(950, 1430) },
    footer: rows(1502, 1540),
  };
}

/** The timeline takes the whole width, so the verdict goes beside the code. */
function createWideLayout(): Layout {
  const rows = createColumn(96, 1824);
  const left = createColumn(96, 1096);
  const right = createColumn(1140, 1824);
  return {
    width: 1920,
    height: 1080,
    typeScale: 1.2,
    chapters: rows(28, 36),
    title: rows(58, 152),
    stage: rows(186, 776),
    verdict: rows(786, 950),
    withCode: { code: left(176, 512), picture: rows(532, 944), verdict: right(196, 456) },
    summary: { picture: rows(176, 616), cards: { ...rows(646, 950), columns: 3 } },
    cards: { ...rows(186, 940), columns: 2 },
    cover: { topic: rows(58, 144), fact: rows(150, 520), bars: rows(540, 936) },
    footer: rows(988, 1026),
  };
}

export const LAYOUTS = {
  square: createSquareLayout(),
  vertical: createVerticalLayout(),
  wide: createWideLayout(),
};

export type Shape = keyof typeof LAYOUTS;

export const SHAPES = Object.keys(LAYOUTS) as [Shape, ...Shape[]];
