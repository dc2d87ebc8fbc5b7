import { LEFT, RIGHT, SUBTITLE_Y, TITLE_Y, VERDICT } from './layout';
import type { Speech, Tone } from '../films/explainer/script';
import { STYLE } from './typography/faces';
import type { Label, Typesetter } from './typography/typesetter';

export interface SpeechScene {
  tone: Tone;
  title: Label;
  subtitle?: Label;
  verdict?: { headline: Label; detail: Label };
}

const BESIDE_ICON = { left: LEFT + 128, right: RIGHT - 20 };

export function speechScene({ tone, title, subtitle, verdict }: Speech, type: Typesetter): SpeechScene {
  return {
    tone,
    title: type.set(title, STYLE.title, { left: LEFT, right: RIGHT, y: TITLE_Y }),
    subtitle: subtitle
      ? type.set(subtitle, STYLE.subtitle, { left: LEFT, right: RIGHT, y: SUBTITLE_Y })
      : undefined,
    verdict: verdict && {
      headline: type.set(verdict.headline, STYLE.headline, { ...BESIDE_ICON, y: VERDICT.top + 37 }),
      detail: type.set(verdict.detail, STYLE.detail, { ...BESIDE_ICON, y: VERDICT.top + 90 }),
    },
  };
}
