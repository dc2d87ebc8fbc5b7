import { plainText } from '../../common/plain-text';
import type { Lines } from './wording';

/** What a line may name in braces, and what it stands for. */
export const PLACEHOLDERS = {
  timer: 'what a timer with no sync reads',
  events: 'the time between the events',
  synced: 'what a timer with a sync reads',
  total: 'the time that covers all the work',
  factor: 'total over timer, as "772×"',
  busy: 'how long the GPU worked',
  idle: 'the share of the call in which it did not',
  wait: 'how long the CPU waits inside the call',
  mean: 'the mean time',
  kernels: 'the count, as "218 kernels"',
  runs: 'the count, as "50 runs"',
  gpu: 'the name of the GPU',
  workload: 'the name of the work',
  before: 'in a comparison, the first time',
  after: 'the second',
  change: 'how far apart they are, as "4.4×" or "2%"',
  interval: "the 99% interval of a pair's speed-up",
  caveat: 'what casts doubt on the comparison',
  was: 'the figure that the reason is about, before',
  now: 'and after',
  versusGpu: "the second measurement's GPU",
  versusName: 'and its name for the work',
};

export type Figures = Partial<Record<keyof typeof PLACEHOLDERS, string>>;

/** These hold a user's text. */
const NAMES = ['gpu', 'workload', 'versusGpu', 'versusName'];

export const PLACEHOLDER = /\{([^{}]*)\}/g;

export type Overrides<Tree> = {
  [Key in keyof Tree]?: Tree[Key] extends string ? string : Overrides<Tree[Key]>;
};

export interface Tree {
  [key: string]: string | Tree | undefined;
}

function merged(base: Tree, own: Tree = {}): Tree {
  const entries = Object.entries(base).map(([key, value]) => [
    key,
    typeof value === 'object' ? merged(value, own[key] as Tree | undefined) : (own[key] ?? value),
  ]);
  return Object.fromEntries(entries) as Tree;
}

/** Says a language's lines, in the author's own words where there are any, with one measurement's figures. */
export class Voice {
  readonly warnings = new Set<string>();
  private readonly own: Lines;

  constructor(
    private readonly builtIn: Lines,
    overrides: Overrides<Lines> | undefined,
    private readonly figures: Figures,
  ) {
    this.own = merged(builtIn, overrides) as Lines;
  }

  /** `quote` keeps names as text in a post. */
  say(pick: (lines: Lines) => string, quote = (name: string) => name): string {
    const known: Partial<Record<string, string>> = this.figures;
    const own = pick(this.own);
    const lacking = [...own.matchAll(PLACEHOLDER)].find(([, name = '']) => known[name] === undefined)?.[0];
    if (lacking)
      this.warnings.add(`This measurement has no ${lacking}, so "${own}" gives way to the usual line.`);
    const line = plainText(lacking ? pick(this.builtIn) : own).normalize();
    const filled = (_: string, name: string) => (NAMES.includes(name) ? quote : String)(known[name] ?? '?');
    return line.replace(PLACEHOLDER, filled).trim();
  }

  verdict(pick: (lines: Lines) => { headline: string; detail: string }) {
    return {
      headline: this.say((lines) => pick(lines).headline),
      detail: this.say((lines) => pick(lines).detail),
    };
  }
}
