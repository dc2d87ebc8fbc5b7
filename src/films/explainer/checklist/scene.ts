import { type Band, LEFT, middleOf, RIGHT } from '../../../storyboard/layout';
import type { Script } from '../script';
import { STYLE, type Style } from '../../../storyboard/typography/faces';
import type { Label, Typesetter } from '../../../storyboard/typography/typesetter';
import { type Comparison, EVIDENCE, type Spread, spreadEvidence, warmUpEvidence } from './evidence';

export interface Card {
  band: Band;
  heading: Label;
  lines: Label[];
}

export interface ChecklistScene {
  cards: [Card, Card, Card, Card];
  warmUp?: [Comparison, Comparison];
  spread: Spread;
}

const BANDS = {
  warmUp: { top: 146, height: 160 },
  events: { top: 318, height: 178 },
  median: { top: 508, height: 186 },
  inference: { top: 706, height: 122 },
};

const HEADING = { role: 'sentence', face: 'strong', size: 44 } as const;
const TEXT_LEFT = LEFT + 112;
const LINE_PITCH = 48;

export function checklistScene(script: Script, type: Typesetter): ChecklistScene {
  const { warmUp, events, median, inference } = script.words.checklist;
  const besideEvidence = EVIDENCE.left - 28;

  function card(band: Band, right: number, heading: string, ...lines: [string, Style][]): Card {
    const firstY = middleOf(band) - (lines.length * LINE_PITCH) / 2;
    const slot = (row: number) => ({
      left: TEXT_LEFT,
      right,
      y: firstY + row * LINE_PITCH + (row === 0 ? -2 : 2),
    });
    return {
      band,
      heading: type.set(heading, HEADING, slot(0)),
      lines: lines.map(([text, style], index) => type.set(text, style, slot(index + 1))),
    };
  }

  return {
    cards: [
      card(BANDS.warmUp, besideEvidence, warmUp.heading, [warmUp.detail, STYLE.plainLabel]),
      card(
        BANDS.events,
        RIGHT - 24,
        script.story.eventsTip ?? events.heading,
        [events.code, STYLE.code],
        [events.detail, STYLE.plainLabel],
      ),
      card(BANDS.median, besideEvidence, median.heading, [median.detail, STYLE.plainLabel]),
      card(BANDS.inference, RIGHT - 24, inference.heading, [inference.code, STYLE.code]),
    ],
    warmUp: warmUpEvidence(script, BANDS.warmUp, type),
    spread: spreadEvidence(script, BANDS.median, type),
  };
}
