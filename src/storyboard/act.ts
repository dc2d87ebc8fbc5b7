// What an act is. A video is a row of acts, and each has a folder in acts/ that gives its `ActDefinition`.
import type { ReactNode } from 'react';
import { type Captions, listCaptionTexts } from '../parts/captions';
import type { Listing } from '../parts/code/listing';
import type { Box } from '../parts/geometry';
import type { Lane } from '../parts/lanes';
import type { LayoutKit } from '../parts/layout-kit';
import type { Story } from '../story/story';
import { CHARACTERS_PER_SECOND, type Cue } from './schedule';

/** Every act has these cues: the previous act fades out, the title comes in, and the verdict appears. */
type CommonCue = 'clear' | 'enter' | 'verdict';

/** The cues with which an act starts. During `rearrange`, the objects that it keeps move to their new places. */
export const OPENING_CUES = { clear: [0, 0.25], rearrange: [0.08, 0.58], enter: [0.17, 0.58] } as const;

/** What an act or the cover leaves on the screen. The next act may move these objects, instead of fading its own in. */
export interface Handover {
  /** The lanes or bars, from the top down. */
  lanes?: Lane[];
  listing?: Listing;
  /** Whether the queue stands between the lanes. */
  hasQueue?: boolean;
  /** One lane for each side of a comparison, under that side's heading. */
  sides?: Lane[];
}

/** An act that has been laid out. */
export interface Act<Scene = unknown, CueName extends string = never> {
  /** The act's name in Studio's timeline. */
  name: string;
  /** The shortest length. The schedule lengthens an act that would not stand still for long enough at its end. */
  seconds: number;
  /** When each of the act's motions starts and ends. */
  cues: Record<CueName | CommonCue, Cue>;
  captions: Captions;
  /** A place for the verdict, instead of the layout's usual one. */
  verdictBox?: Box;
  /** Where everything stands, as plain data for the act's view to draw. */
  scene: Scene;
  /** What the act leaves on the screen for the next one. */
  leaves?: Handover;
}

/** A lead is a help and no finding, so an act whose other texts leave no time to read it goes without. */
export function addLeadIfReadable(captions: Captions, lead: Captions['lead'], seconds: number): Captions {
  const withLead = { ...captions, lead };
  return listCaptionTexts(withLead).join('').length <= seconds * CHARACTERS_PER_SECOND ? withLead : captions;
}

/** The props of an act's view: the scene that `LayOut` returned, and the progress of each cue, from 0 to 1. */
export interface ViewProps<LayOut extends (...args: never[]) => Act> {
  scene: ReturnType<LayOut>['scene'];
  cues: Record<keyof ReturnType<LayOut>['cues'], number>;
}

/** The kind of measurement that an act or a film needs. `regenerate` checks this before it starts to measure. */
export type MeasurementKind = 'pair' | 'sweep' | 'pairOrSweep' | 'trials' | 'apart' | 'torch' | 'timeline';

interface ActDefinition<Content, Scene, CueName extends string> {
  /** Completes the error message 'The act "NAME" needs …'. */
  needs: string;
  /** How the measurement must be made for this act, such as with --tune for 'trials'. */
  measuredAs?: MeasurementKind;
  /** Set if the act shows a cause or a cure, which a later version may no longer find in the same recording. */
  showsDiagnosis?: true;
  /** Takes what the act shows from the story. It returns nothing if the story lacks that. */
  select: (story: Story, kit: LayoutKit) => Content | undefined;
  layOut: (content: Content, kit: LayoutKit, previous: Handover) => Act<Scene, CueName>;
  View: (props: { scene: Scene; cues: Record<CueName | CommonCue, number> }) => ReactNode;
}

/** Makes the compiler check that an act's `select`, `layOut` and `View` fit each other. */
export function defineAct<Content, Scene, CueName extends string>(
  definition: ActDefinition<Content, Scene, CueName>,
) {
  return definition as ActDefinition<unknown, unknown, string>;
}
