// The list of all acts by name. An act is one part of a film, with a title, a picture and a verdict.
import { ExpectedError } from '../../common/errors';
import { findClosestName } from '../../common/typos';
import { toPlainText } from '../../common/plain-text';
import { after } from './after/act';
import { before } from './before/act';
import { call } from './call/act';
import { change } from './change/act';
import { changes } from './changes/act';
import { checklist } from './checklist/act';
import { cure } from './cure/act';
import { curve } from './curve/act';
import { events } from './events/act';
import { layers } from './layers/act';
import { limit } from './limit/act';
import { line } from './line/act';
import { operators } from './operators/act';
import { ranking } from './ranking/act';
import { samples } from './samples/act';
import { timer } from './timer/act';
import { trials } from './trials/act';
import { why } from './why/act';

/** Every act that a film, or the `acts` prop, can name. */
export const ACTS = {
  call,
  timer,
  events,
  checklist,
  operators,
  layers,
  limit,
  why,
  line,
  cure,
  before,
  after,
  samples,
  changes,
  trials,
  change,
  ranking,
  curve,
};

export type ActName = keyof typeof ACTS;

export const ACT_NAMES = Object.keys(ACTS) as [ActName, ...ActName[]];

/** Throws for an unknown name, and suggests the closest known one. */
export function parseActName(name: string): ActName {
  if (Object.hasOwn(ACTS, name)) return name as ActName;
  throw new ExpectedError(
    `Unknown act "${toPlainText(name)}". Did you mean "${findClosestName(name, ACT_NAMES)}"? The acts are: ${ACT_NAMES.join(', ')}.`,
  );
}
