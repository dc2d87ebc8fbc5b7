import { type Band, LEFT, RIGHT, VERDICT } from './layout';
import type { Script } from '../films/explainer/script';
import { eventsSnippet, naiveSnippet } from '../films/explainer/snippets';
import { STYLE } from './typography/faces';
import { textWidth } from './typography/measure';
import type { Label, Typesetter } from './typography/typesetter';

export interface CodeLine {
  name: string;
  code: Label;
  comment?: Label;
}

export interface Listing {
  panel: Band;
  lineHeight: number;
  lines: CodeLine[];
}

export type Listings = Record<'naive' | 'events' | 'checklist', Listing>;

const CODE = { left: LEFT + 28, right: RIGHT - 24 };
const PADDING = 10;

export function listingsOf({ code, words: { comments }, analysis }: Script, type: Typesetter): Listings {
  const events = eventsSnippet(code);
  const commentLeft = CODE.left + textWidth(`${events.wait}  `, STYLE.code.face, STYLE.code.size);

  function listing(panel: Band, snippet: Record<string, string>, notes: Record<string, string>): Listing {
    const lineHeight = (panel.height - 2 * PADDING) / Object.keys(snippet).length;
    const lines = Object.entries(snippet).map(([name, text], index) => {
      const y = panel.top + PADDING + lineHeight * (index + 0.5);
      const note = notes[name];
      return {
        name,
        code: type.set(text, STYLE.code, { ...CODE, y }),
        comment: note ? type.set(`# ${note}`, STYLE.code, { ...CODE, left: commentLeft, y }) : undefined,
      };
    });
    return { panel, lineHeight, lines };
  }

  const gpuOutlastsCall = ['asynchronous', 'missed-work'].includes(analysis.lesson.kind);
  return {
    naive: listing(
      { top: 210, height: 170 },
      naiveSnippet(code),
      gpuOutlastsCall ? { stopTimer: comments.stillRunning } : {},
    ),
    events: listing({ top: 142, height: 348 }, events, {
      drain: comments.drain,
      wait: comments.wait,
    }),
    checklist: listing(
      { top: VERDICT.top + 18, height: VERDICT.height - 18 },
      { wait: events.wait, read: events.read },
      { wait: comments.thenRead },
    ),
  };
}
