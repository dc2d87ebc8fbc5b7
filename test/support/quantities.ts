// Each quantity that is shown in more than one place: its value in the JSON, and the phrases that show it.

export interface Quantity {
  /** `name` is what the phrase calls the part that it speaks of. With no value, no place may show the quantity. */
  value: (json: any, name: string) => number | undefined;
  /** Regular expressions, in which # stands for the figure and @ for a name. */
  phrases: string[];
  /** How far a figure may be from its value, beyond the rounding of its last digit. */
  slack?: (value: number, json: any) => number;
}

const breakdown = (json: any) => json.step?.breakdown ?? json.breakdown;
const clockMs = (json: any) => json[json.lesson?.kind === 'missed-work' ? 'wallMs' : 'eventMs']?.median;
const callMs = (json: any) =>
  json.kind === 'trace' ? breakdown(json).totalMs : (json.freeMs?.median ?? clockMs(json));
const findFinding = (json: any, code: string) => json.findings.find((finding) => finding.code === code);
const findNamed = (parts: any[] | undefined, name: string) => parts?.find((part) => part.name === name);
const firstCure = (json: any) => json.diagnosis.cures[0];
const findWinner = (json: any) => json.trials?.find((trial) => trial.isWinner);

const readPercent = (finding: any, pattern: RegExp) =>
  finding && Number(pattern.exec(finding.message)?.[1] ?? 0) / 100;

const SLOW_WORK = {
  fp32: /fp32/,
  fp64: /float64/,
  'unfused-attention': /attention/,
  elementwise: /elementwise/,
};

/** Shares that stand in one list are moved by up to a point, so that they add up to 100%. */
const IN_A_LIST = () => 0.005;

export const OF_ONE_CALL: Record<string, Quantity> = {
  "the call's time": {
    value: callMs,
    phrases: [
      String.raw`(?:Call|Step) # (?:\(|of wall time)`,
      'and # with its launch',
      String.raw`has [\d,]+ kernels? in #`,
      '(?:One call|one step) takes #',
      'It works for .+? of #',
      'inside the (?:call|step) for .+? of #',
      String.raw`\| (?:call|step) #`,
      '(?:read|^).* instead of #',
      'done: #',
    ],
  },
  // A script's loop runs free, so its pace may differ from the time of one step between two events.
  'the time between the events': { value: clockMs, phrases: ['end: #'] },
  "the GPU's busy time": {
    value: (json) => breakdown(json)?.busyMs,
    phrases: [
      'Busy for #',
      'GPU busy #',
      '(?:It|GPU) works for #',
      'The GPU (?:itself )?worked for #',
      'takes just #',
      'GPU works #',
    ],
  },
  "the GPU's work, for which the call's time stands where the GPU never idles": {
    value: (json) => breakdown(json)?.busyMs,
    phrases: [
      'GPU works \\| #',
      '\\| work: #',
      'Actual time \\| #',
      'The GPU stamps them\nFrom start to end: #',
    ],
    slack: (_, json) => (breakdown(json).idleShare < 0.005 ? breakdown(json).idleMs : 0),
  },
  'the time of the GPU alone': {
    value: (json) => json.gpuMs?.median,
    phrases: ['Call # on the GPU alone'],
  },
  "the GPU's idle time": {
    value: (json) => breakdown(json)?.idleMs,
    phrases: [String.raw`idle for # \(`, 'GPU idle (?:no work on any stream )?#', 'GPU waits #'],
  },
  'the idle share': {
    value: (json) => breakdown(json)?.idleShare,
    phrases: [
      String.raw`(?:idle for|GPU idle) [\d.]+ \S+ \(#\)`,
      'idle(?: for|:)? # of the time',
      'waits for the CPU # of the time',
    ],
  },
  "the idle share of a whole trace's span": {
    value: (json) => json.idleShare,
    phrases: ['idle share #'],
  },
  "the CPU's waiting": {
    // A file with no timeline has no split of the CPU's time, only the waiting that it recorded.
    value: (json) => breakdown(json)?.cpu?.waitMs ?? json.kernels?.waitMs,
    phrases: [
      '# waiting for the GPU',
      'CPU (?:waiting|in waits) (?:for the GPU, in syncs )?#',
      'inside the (?:call|step) for # of',
      'The CPU waits in it for #',
      'the CPU waits # for the GPU',
    ],
  },
  "the costly line's share": {
    value: (json) => json.diagnosis.line?.share,
    phrases: [
      String.raw`Line \S+ (?:takes|waits for the GPU.*? (?:takes|for)) #`,
      'One line (?:eats|takes) #',
      "(?:It|This line|making a batch) takes # of the CPU's time",
      'The CPU (?:spends|waits) # of its time',
      '(?:That is|waits here for|which takes|This line takes) # of (?:the call|a slow run)',
    ],
  },
  "the call's arithmetic rate": {
    value: (json) => json.limit && json.limit.flops / callMs(json) / 1e9,
    phrases: [
      String.raw`The (?:call|step) does [^:]+: (?:[^(.]+\()?# TFLOP/s`,
      'idle time included # TFLOP/s',
    ],
  },
  "the call's rate of bytes": {
    value: (json) => json.limit && json.limit.bytes / callMs(json) / 1e6,
    phrases: [
      String.raw`The (?:call|step) [^:]*moves [^:]+: (?:[^(.]+\(|\S+ TFLOP/s and )?# GB/s`,
      'idle time included .*?# GB/s',
    ],
  },
  "the call's share of the limit": {
    value: (json) => json.limit?.ofLimit,
    phrases: [
      "The (?:call|step) [^:]*moves [^:]+: # of the card's limit",
      'the (?:call|step) runs at #',
      'The whole (?:call|step) reaches #',
      'in all: # of the limit',
      'idle time included .*? bound by [a-z]+ #',
    ],
  },
  "a sort of work's share of the limit": {
    value: (json, name) => findNamed(json.operators, name)?.ofLimit,
    phrases: [
      "The costliest work, @, runs at # of the card's limit",
      String.raw`^ ?@ [\d.]+% of the GPU's work · .*? bound by [a-z]+ #`,
    ],
  },
  "the far work's share of the time": {
    value: (json) => findFinding(json, 'far-from-limit')?.share,
    phrases: [
      "spends # of its time on .+? of the card's limit",
      "^(?!This).* takes # of the GPU's time, and runs at",
    ],
  },
  "the far work's share of the limit": {
    value: (json) => readPercent(findFinding(json, 'far-from-limit'), /at (\d+)% of the card's limit/),
    phrases: [
      'The bottleneck runs at #',
      'It runs at # of the limit',
      "^(?!This).* of the GPU's time, and runs at # of",
    ],
  },
  'the share of slow work of one kind': {
    value: (json, name) =>
      json.findings.find((finding) => finding.code === 'slow-op' && SLOW_WORK[finding.cause]?.test(name))
        ?.share,
    phrases: [
      'The GPU spends # of its time on (?<name>fp32|[^.]*float64|attention that|[^.]*elementwise)',
      "# of the GPU's time goes to (?<name>fp32|work in float64|attention built|elementwise)",
      '# (?<name>is products in fp32|runs in float64)',
    ],
    slack: IN_A_LIST,
  },
  "a sort of work's share": {
    value: (json, name) => findNamed(json.operators, name)?.share,
    phrases: ["The GPU's time goes to @ #", String.raw`^ ?@ # of the GPU's work · `],
    slack: IN_A_LIST,
  },
  "the costliest work's share": {
    value: (json) => json.operators[0]?.share,
    phrases: ['The costliest (?:part|sort of work) is .+?, at #', 'By operator: .+?, at #'],
    slack: IN_A_LIST,
  },
  "a phase's share": {
    value: (json, name) => findNamed(json.stepPhases, name)?.share,
    phrases: [
      String.raw`(?<name>forward|backward|optimizer) [\d.]+ \S+ \(#\)`,
      '• (?<name>forward|backward|optimizer): #',
    ],
    slack: IN_A_LIST,
  },
  "the costliest layer's share": {
    value: (json) => json.layers?.[0].share,
    phrases: [
      String.raw`Layer .+? #(?:[,.]| \()`,
      String.raw`Costliest layers.*\n+ ?.+? #(?: ·| \d)`,
      'One layer takes #',
      'alone takes # of',
      'costs the most: #',
    ],
  },
  "the second layer's share": {
    value: (json) => json.layers?.[1]?.share,
    phrases: ['Next is .+?: #', 'together: #'],
  },
  'the time as a CUDA graph': {
    value: (json) => json.breakdown?.graphMs,
    phrases: ['As a CUDA graph about #'],
  },
  'the time that is left after the first cure': {
    value: (json) => firstCure(json)?.restMs,
    phrases: [
      '(?:call|step) ≈#',
      'Try .*That would leave about #',
      '(?:At best|Could become) \\| ≈ #',
      'about # would be left',
    ],
  },
  "the first cure's gain": {
    value: (json) => firstCure(json)?.mostGain && breakdown(json).totalMs / firstCure(json).restMs,
    phrases: ['Try .*?At best, the (?:call|step) gets # times', 'at best: #× faster', 'at most #× faster'],
  },
  'the most time that the first cure saves': {
    value: (json) => 1 - firstCure(json)?.restMs / breakdown(json)?.totalMs,
    phrases: ['Try .*That saves # of the time'],
  },
  "the winning trial's speed-up": {
    value: (json) => findWinner(json)?.speedup,
    phrases: ['--tune measured # times', 'Measured: (?:with .+? it is )?#× faster'],
  },
};

const medianMs = (json: any) => json[json.comparison?.clock ?? 'eventMs'].median;
const eitherWay = (ratio: number) => Math.max(ratio, 1 / ratio);

/** Here the JSON is the list of both results. */
export const OF_A_PAIR: Record<string, Quantity> = {
  'the time before': {
    value: ([before]) => medianMs(before),
    phrases: ['Change # to ', '^# became', 'faster \\| # → ', 'As it was \\| #'],
  },
  'the time after': {
    value: ([, after]) => medianMs(after),
    phrases: ['Change .+? to #:', 'became #:', 'faster \\| [^|]+ → #'],
  },
  'the speed-up': {
    value: ([, after]) => eitherWay(after.comparison.speedup),
    phrases: [
      'Change .+?: #× (?:faster|slower)',
      'Speed-up baseline #× ',
      'became .+?: #× ',
      'now #× faster',
      '^#× (?:faster|slower)',
      '--tune measured # times',
    ],
  },
  "the GPU's work before": {
    value: ([before]) => before.breakdown?.busyMs,
    phrases: ['(?:GPU work|own work): .+? instead of #'],
  },
  "the GPU's work after": {
    value: ([, after]) => after.breakdown?.busyMs,
    phrases: ['(?:GPU work|own work): # instead of'],
  },
  'the difference between the outputs': {
    value: ([before]) => before.pair?.outputs?.relative,
    phrases: ['The outputs differ by at most #', 'The output differs by #'],
  },
};

const findRun = (json: any[], name: string) => json.find(({ workload }) => workload.name === name);
const findFastest = (json: any[]) => Math.min(...json.map(medianMs));

export const OF_A_RANKING: Record<string, Quantity> = {
  "a variant's time": {
    value: (json, name) => medianMs(findRun(json, name)),
    phrases: ['(?:Fastest|Then) (?<name>\\S+), at #', 'The (?:fastest|slowest) is (?<name>\\S+): #'],
  },
  "a variant's gap to the fastest": {
    value: (json, name) => medianMs(findRun(json, name)) / findFastest(json),
    phrases: ['Then (?<name>\\S+), at .+?: #× the time', '(?<name>FlashAttention-2) \\|.*?#× slower'],
    // The speed-up of a pair is the median of its rounds' ratios, and not quite the ratio of its medians.
    slack: (value) => value / 200,
  },
};

const findSize = (json: any[], size: string) => json.find(({ workload }) => String(workload.size) === size);

export const OF_A_SWEEP: Record<string, Quantity> = {
  "a size's time": {
    value: (json, size) => medianMs(findSize(json, size)),
    phrases: ['^ ?[Bb]atch (?<name>\\d+) # ', 'Choose \\D+(?<name>\\d+): .*, at # a call'],
  },
  "a size's throughput": {
    value: (json, size) => findSize(json, size).throughput.itemsPerSecond,
    phrases: ['^ ?[Bb]atch (?<name>\\d+) \\S+ \\S+ #', 'Choose \\D+(?<name>\\d+): # items'],
  },
};
