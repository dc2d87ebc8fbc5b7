// The act "layers": a diagram of the model, whose equal blocks stretch to their shares of the GPU's time.
import { max, sum } from 'd3-array';
import { type CueRange, type Mark, stagger } from '../../../parts/drawing';
import { type Box, boxHeight, boxWidth, inset, lerp, splitIntoGrid } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import { measureMinWidth } from '../../../parts/typography/typesetter';
import type { Story } from '../../../story/story';
import { defineAct } from '../../act';
import { type Illustration, IllustrationView, layOutIllustration } from '../../scenes/illustration';
import { listModelParts, type ModelPart } from './model-parts';

const CUES = {
  build: [0.6, 1.3],
  copy: [1.5, 2.1],
  stretch: [2.3, 3.6],
  read: [3.6, 3.9],
  verdict: [3.9, 4.25],
} as const;

const MAX_LAYERS = 5;
const MAX_LAYERS_ON_COVER = 3;
const GAP = 10;
const PADDING = 20;
const MIN_BLOCK_HEIGHT = 4;
/** A percent needs this much room. A block that is not as tall has its percent beside it. */
const PERCENT_ROOM = { width: 100, height: 38 };
const TOP_PERCENT_STYLE: TextStyle = { ...STYLE.headline, role: 'label', size: 96 };

/** Returns the outline of the curved band that joins a block on the left to one on the right. */
function traceRibbon(from: Box, to: Box): string {
  const left = from.right - GAP;
  const right = to.left + GAP;
  const bend = lerp(left, right, 0.5);
  const upperEdge = `M${left} ${from.top}C${bend} ${from.top} ${bend} ${to.top} ${right} ${to.top}`;
  return `${upperEdge}V${to.bottom}C${bend} ${to.bottom} ${bend} ${from.bottom} ${left} ${from.bottom}z`;
}

/** Gives each part a block that is as tall as its share, in a slot that is tall enough for its percent. */
function layOutStretchedBlocks(parts: ModelPart[], column: Box) {
  const room = boxHeight(column) - GAP * (parts.length - 1);
  // A part with all of the time would be this tall. It shrinks until the slots of the thin parts fit too.
  let fullHeight = room;
  const measureSlot = (part: ModelPart) => Math.max(PERCENT_ROOM.height, part.share * fullHeight);
  while (sum(parts, measureSlot) > room) fullHeight--;

  return parts.map((part, index) => {
    const top = column.top + sum(parts.slice(0, index), (above) => measureSlot(above) + GAP);
    const slot = { ...column, top, bottom: top + measureSlot(part) };
    const spareHeight = boxHeight(slot) - Math.max(MIN_BLOCK_HEIGHT, part.share * fullHeight);
    const isThin = part.share * fullHeight < PERCENT_ROOM.height;
    const block = {
      ...inset(slot, 0, spareHeight / 2),
      right: slot.right - (isThin ? PERCENT_ROOM.width : 0),
    };
    return { part, block, isThin, percentBox: isThin ? { ...slot, left: block.right } : slot };
  });
}

/** The diagram stands on the left. A copy of it slides to the right, and stretches there. */
function drawModelDiagram(parts: ModelPart[], area: Box, nameSize: number, { typesetter }: LayoutKit) {
  const longestName = max(parts, (part) => measureMinWidth(part.name, STYLE.label)) ?? 0;
  const width = Math.min(
    boxWidth(area) * 0.6,
    Math.max(boxWidth(area) * 0.38, longestName + 2 * PADDING + 1),
  );
  const left = { ...area, right: area.left + width };
  const right = { ...area, left: lerp(left.right, area.right, 0.42) };
  const cells = splitIntoGrid(left, 1, parts.length, GAP);
  const nameStyle = { ...STYLE.label, size: nameSize };

  const marks = layOutStretchedBlocks(parts, right).flatMap(
    ({ part, block, isThin, percentBox }, index): Mark[] => {
      const isCostliest = part.rank === 0;
      const isRest = part.rank === undefined;
      const cell = cells[index] ?? left;
      const copy = { ...cell, left: right.left, right: right.right };
      const name = typesetter.line(part.name, nameStyle, inset(cell, PADDING, 0), 'middle');
      const percent = isCostliest
        ? typesetter.line(part.shown, TOP_PERCENT_STYLE, inset(percentBox, PADDING, 0), 'middle')
        : typesetter.line(part.shown, STYLE.figure, percentBox, 'middle');

      const built = stagger('build', index, parts.length, 0.4);
      const moves: [CueRange, Box][] = [
        [['copy'], copy],
        [['stretch'], block],
      ];
      const ribbonAtFirst: [CueRange, string] = [['stretch'], traceRibbon(cell, copy)];
      const ribbon = { d: traceRibbon(cell, block), from: ribbonAtFirst };
      const color = isRest ? 'faint' : 'accent';
      // The costliest part lights up as the blocks stretch: each of its marks gets a bright twin on top.
      const lit: CueRange = ['stretch', 0.5];
      const ifCostliest = (mark: Mark) => (isCostliest ? [mark] : []);
      return [
        { ...ribbon, color, fill: isRest ? 0.07 : 0.12, enters: ['copy', 0.6] },
        ...ifCostliest({ ...ribbon, color: 'timer', fill: 0.3, enters: lit }),
        { box: cell, color, strength: isRest ? 0.45 : 1, moves, enters: ['copy', 0, 0.1] },
        ...ifCostliest({ box: cell, color: 'timer', moves, enters: lit }),
        { box: cell, color: 'edge', enters: built },
        { label: name, color: 'text', enters: built, leaves: isCostliest ? lit : undefined },
        ...ifCostliest({ box: cell, color: 'timer', enters: lit }),
        ...ifCostliest({ label: name, color: 'timer', isOnFill: true, enters: lit }),
        {
          label: percent,
          color: isCostliest ? 'timer' : isRest ? 'text' : 'accent',
          isOnFill: !isThin && !isRest,
          enters: ['read'],
        },
      ];
    },
  );
  return { marks, left, right };
}

function illustrateLayers({ profile }: Story, kit: LayoutKit): Illustration | undefined {
  if (!profile) return undefined;
  const { layout, words, typesetter } = kit;
  const parts = listModelParts(profile.layers, MAX_LAYERS, words);
  const costliest = parts.find((part) => part.rank === 0);
  const second = parts.find((part) => part.rank === 1);
  if (!costliest || !second) return undefined;

  const { stage } = layout;
  const headingRow = { top: stage.top - 16, bottom: stage.top + 26 };
  const area = { ...stage, top: headingRow.bottom + 8, bottom: stage.bottom - 8 };
  const diagram = drawModelDiagram(parts, area, 38, kit);
  function drawHeading(text: string, column: Box, enters: CueRange): Mark {
    const label = typesetter.line(text, STYLE.plainLabel, { ...column, ...headingRow }, 'middle');
    return { label, color: 'faint', enters };
  }

  // The captions point it out when a single layer takes longer than all the copies of a repeated one.
  const [costliestCount, secondCount = 1] = profile.layers.map((layer) => layer.count);
  const isLoneLayer = costliestCount === 1 && secondCount > 1 && costliest.shown !== second.shown;
  const coverParts = listModelParts(profile.layers, MAX_LAYERS_ON_COVER, words);
  return {
    cues: CUES,
    marks: [
      drawHeading(words.layers.labels.inDiagram, diagram.left, ['build', 0, 0.4]),
      drawHeading(words.layers.labels.byTime, diagram.right, ['copy', 0.5]),
      ...diagram.marks,
    ],
    coverMarks: drawModelDiagram(coverParts, layout.cover.bars, 46, kit).marks,
    pickTexts: (texts) => texts.layers[isLoneLayer ? 'lone' : 'plain'],
    say: kit.sayWith({
      ...profile.figures,
      top: costliest.name,
      share: costliest.shown,
      second: second.name,
      secondShare: second.shown,
    }),
  };
}

export const layers = defineAct({
  needs: "the times of a model's layers: a measurement of an nn.Module, or a trace with stacks or labels",
  measuredAs: 'timeline',
  select: illustrateLayers,
  layOut: (illustration, _kit, previous) => layOutIllustration('The layers', illustration, previous),
  View: IllustrationView,
});
