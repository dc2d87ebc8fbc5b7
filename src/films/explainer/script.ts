import type { Analysis } from '../../measurement/analysis/analyze';
import type { Lesson } from '../../measurement/analysis/lesson';
import { plainText } from '../../common/plain-text';
import { formatNumber } from '../../measurement/units';
import type { Act } from '../../storyboard/cues';
import { figuresOf, type Times, timesOf } from './figures';
import type { Props } from '../../storyboard/props';
import { WORDINGS } from '../../storyboard/words';
import type { Caveat, Figures, Story, Verdict, Wording } from '../../storyboard/words/wording';

/** Each tone has a colour and a shape of its own. */
export type Tone = 'info' | 'wrong' | 'right' | 'caution';

/** An act's title and sentences. */
export interface Speech {
  tone: Tone;
  title: string;
  subtitle?: string;
  callout?: string;
  verdict?: Verdict;
}

/** What is said about one measurement in one language. Video, subtitles, cover and post all read from it. */
export interface Script {
  analysis: Analysis;
  words: Wording;
  times: Times;
  figures: Figures;
  story: Story;
  speech: Record<Act, Speech>;
  /** Whether the event time may be called the GPU's work. */
  eventsShowWork: boolean;

  code: string;
  channel: string;
  gpu: string | undefined;
  workload: string;
  /** How the numbers were taken: never left out. */
  method: string[];
  /** Why to trust them less, the gravest first. */
  caveats: string[];
}

function storyName(lesson: Lesson): keyof Wording['stories'] {
  if (lesson.kind === 'no-early-return') return lesson.timersAgree ? 'timersAgree' : 'timersDiffer';
  return (
    {
      asynchronous: 'wrong',
      'inconsistent-clocks': 'wrong',
      'missed-work': 'missedWork',
      'too-short': 'tooShort',
    } as const
  )[lesson.kind];
}

const tidy = (text: string) => plainText(text).normalize().trim();

export function scriptOf(analysis: Analysis, props: Pick<Props, 'locale' | 'code' | 'channel'>): Script {
  const { run, lesson, findings } = analysis;
  const words = WORDINGS[props.locale];
  const times = timesOf(analysis);
  const figures = figuresOf(analysis, times, words);
  const story = words.stories[storyName(lesson)](figures);
  const found = (code: string) => findings.some((finding) => finding.code === code);

  const held = lesson.kind === 'no-early-return';
  const eventsAreSound = held || lesson.kind === 'asynchronous';
  const doubt = Object.entries(words.notOnlyWork).find(([code]) => eventsAreSound && found(code))?.[1];
  const { sampleCount } = run;

  return {
    analysis,
    words,
    times,
    figures,
    story,
    speech: {
      launch: {
        tone: 'info',
        title: words.topic,
        subtitle: words.launch.subtitle,
        verdict: {
          headline: held ? words.launch.usualHeadline : words.launch.headline,
          detail: words.launch.detail,
        },
      },
      naive: {
        tone: held || lesson.kind === 'too-short' ? 'caution' : 'wrong',
        title: story.naive.title,
        subtitle: story.naive.subtitle,
        callout: story.naive.callout,
        verdict: story.naive,
      },
      events: {
        tone: eventsAreSound ? 'right' : 'caution',
        title: story.events.title,
        verdict: { headline: story.events.headline, detail: doubt ?? story.events.detail },
      },
      checklist: { tone: 'info', title: words.checklist.title },
    },
    eventsShowWork: lesson.kind === 'asynchronous' && doubt === undefined,

    code: tidy(props.code),
    channel: tidy(props.channel),
    gpu: run.device.name && tidy(run.device.name),
    workload: tidy(run.workload.name),
    method: [
      ...(sampleCount
        ? [words.provenance.samples(formatNumber(sampleCount, words.notation, 21), sampleCount)]
        : []),
      ...(run.source === 'driver' ? [words.provenance.driver] : []),
      ...(found('profiled') ? [words.caveats.profiled] : []),
    ],
    caveats: (Object.keys(words.caveats) as Caveat[])
      .filter((code) => code !== 'profiled' && found(code))
      .map((code) => words.caveats[code]),
  };
}

export function sentencesOf({ title, subtitle, callout, verdict }: Speech): string[] {
  return [title, subtitle, callout, verdict?.headline, verdict?.detail].filter((it) => it !== undefined);
}
