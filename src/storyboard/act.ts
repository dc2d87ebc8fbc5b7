import type { ReactNode } from 'react';
import type { Captions } from '../parts/captions';
import type { Listing } from '../parts/code/listing';
import type { Box } from '../parts/geometry';
import type { LayoutKit } from '../parts/layout-kit';
import type { Lane } from '../parts/lanes';
import type { Cue } from './schedule';
import type { Story } from '../story/story';

/** The cues that the player runs: the act before fades, the title enters, and the verdict is given. */
type CommonCue = 'clear' | 'enter' | 'verdict';

/** How an act takes over from the one before. During `rearrange`, the objects that stay move to their new places. */
export const OPENING_CUES = { clear: [0, 0.25], rearrange: [0.08, 0.58], enter: [0.17, 0.58] } as const;

/** What an act, or the cover, leaves on the screen. The next act turns it into its own, or else fades in. */
export interface Handover {
  /** Lanes or bars, from the top down. */
  lanes?: Lane[];
  listing?: Listing;
  /** One lane for each side of a comparison, under that side's heading. */
  sides?: Lane[];
}

/** An act as it is laid out. */
export interface Act<Scene = unknown, CueName extends string = never> {
  /** What Studio's timeline calls the act. */
  name: string;
  /** The schedule lengthens an act that would not rest for long enough at its end. */
  seconds: number;
  /** When each of its motions starts and ends. */
  cues: Record<CueName | CommonCue, Cue>;
  captions: Captions;
  /** Overrides the layout's usual place for the verdict. */
  verdictBox?: Box;
  /** Where everything stands, as plain data for the view to draw. */
  scene: Scene;
  leaves?: Handover;
}

/** What a view gets: the scene that `Make` has laid out, and how far each of its cues has run, from 0 to 1. */
export interface ViewProps<Make extends (...given: never[]) => Act> {
  scene: ReturnType<Make>['scene'];
  cues: Record<keyof ReturnType<Make>['cues'], number>;
}

/** The kind of measurement that an act or a film needs, if it needs one. `regenerate` checks it before measuring. */
export type MeasurementKind = 'pair' | 'sweep' | 'pairOrSweep' | 'trials' | 'apart' | 'torch' | 'timeline';

interface ActDefinition<Subject, Scene, CueName extends string> {
  /** Completes the sentence 'The act "NAME" needs …'. */
  needs: string;
  measuredAs?: MeasurementKind;
  /** It shows a cause or a cure, which a later version's diagnosis may no longer find in the same recording. */
  showsDiagnosis?: true;
  /** Returns nothing where the input cannot fill the act. */
  select: (subjects: Story, kit: LayoutKit) => Subject | undefined;
  layOut: (subject: Subject, kit: LayoutKit, previous: Handover) => Act<Scene, CueName>;
  View: (props: { scene: Scene; cues: Record<CueName | CommonCue, number> }) => ReactNode;
}

/** Has the compiler check that an act's subject, layout and view fit each other. */
export const defineAct = <Subject, Scene, CueName extends string>(
  recipe: ActDefinition<Subject, Scene, CueName>,
) => recipe as ActDefinition<unknown, unknown, string>;
