import type { CoverScene } from './cover';
import type { FooterScene } from './footer';
import type { Layout } from './layout';
import type { Speech, SpeechScene } from './speech';
import type { Typesetter } from './typography/typesetter';
import type { Wording } from './words/wording';

/** What every scene is built with. */
export interface Kit {
  layout: Layout;
  type: Typesetter;
  words: Wording;
}

/** From and to, in seconds since the act began. */
export type Span = readonly [number, number];

/** The cues that the player runs: the act before fades, the title enters, and the verdict is given. */
export type CommonCue = 'clear' | 'enter' | 'verdict';

/** How an act takes over from the one before. `rearrange` is for the objects that stay. */
export const OPENING = { clear: [0, 0.25], rearrange: [0.08, 0.58], enter: [0.17, 0.58] } as const;

export interface Act<Kind extends string = string, Scene = unknown, Cue extends string = never> {
  /** Chooses the view, in films/ActView.tsx. */
  kind: Kind;
  /** Its row in Studio's timeline. */
  name: string;
  seconds: number;
  /** All of its motion. An act must be at rest for its last 1.5 seconds. */
  cues: Record<Cue | CommonCue, Span>;
  speech: Speech;
  speechScene: SpeechScene;
  /** All of its geometry, as plain data. */
  scene: Scene;
}

/** What an act's view gets: its scene, and how far each of its cues has run, from 0 to 1. */
export interface ViewProps<Of extends Act> {
  scene: Of['scene'];
  cues: Record<keyof Of['cues'], number>;
}

/** It opens on the cover, plays four acts and closes on the cover again. */
export interface Film<Of extends Act = Act> {
  cover: CoverScene;
  acts: [Of, Of, Of, Of];
  footer: FooterScene;
  post: string;
  /** What the author should know before posting, one line each. */
  findings: string[];
  warnings: string[];
}
