import { FOOTER_Y, LEFT, RIGHT } from './layout';
import type { Script } from '../films/explainer/script';
import { STYLE } from './typography/faces';
import { type Label, leastWidth, type Typesetter } from './typography/typesetter';

export interface FooterScene {
  subject: Label;
  method: Label;
  channel: Label;
}

export const SEPARATOR = ' · ';
const GAP = 28;
/** What a long name keeps when its neighbour is long too. */
const GPU_ROOM = 400;

const widthOf = (text: string) => leastWidth(text, STYLE.note);

function subjectOf({ gpu, workload }: Script, type: Typesetter): string {
  if (!gpu) return workload;
  const room = RIGHT - LEFT - widthOf(SEPARATOR) - 1;
  const shownGpu = type.clip(gpu, STYLE.note, Math.max(GPU_ROOM, room - widthOf(workload)));
  return shownGpu + SEPARATOR + type.clip(workload, STYLE.note, room - widthOf(shownGpu));
}

export function footerScene(script: Script, type: Typesetter): FooterScene {
  const [upper, lower] = FOOTER_Y;
  const notes = [...script.method];
  const channelLeft = Math.min(RIGHT - 120, LEFT + widthOf(notes.join(SEPARATOR)) + GAP + 1);
  const channel = type.set(
    script.channel,
    { ...STYLE.note, face: 'strong' },
    { left: channelLeft, right: RIGHT, y: lower, align: 'end' },
  );
  const right = RIGHT - channel.width - GAP;
  // The post and the terminal give the caveats for which there is no room here.
  for (const caveat of script.caveats) {
    if (LEFT + widthOf([...notes, caveat].join(SEPARATOR)) <= right) notes.push(caveat);
  }
  return {
    subject: type.set(subjectOf(script, type), STYLE.note, { left: LEFT, right: RIGHT, y: upper }),
    method: type.set(notes.join(SEPARATOR), STYLE.note, { left: LEFT, right, y: lower }),
    channel,
  };
}
