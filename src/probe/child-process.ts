// Runs a probe as a child process, sends it the request, and collects its replies.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { ExpectedError } from '../common/errors';
import { killProcess, withCleanup } from '../system/cleanup';
import { type Reply, REPLY_MARKER, replySchema, type SuccessReply } from './protocol';

/** The runner writes a line this often, and a probe that hears none for a minute ends itself. */
const HEARTBEAT_MS = 2000;
const REMINDER_MS = 20_000;
/** `setTimeout` would fire at once for a longer delay. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** How long a probe may take to exit after its reply, and its output to end after the exit. */
const GRACE_MS = 3000;

export interface ProbeCommand {
  program: string;
  args: string[];
  cwd?: string;
  /** Sent as one line of JSON. Standard input then stays open: its end tells the probe to die. */
  request: unknown;
  /** ssh may have to ask for a password. Any other program gets a process group, so that its children die with it. */
  needsTerminal?: boolean;
  /** It is called with the measurement so far after each trial of --tune. */
  onUnfinished?: (results: unknown[]) => void;
}

export interface ProbeOutcome {
  reply?: Reply;
  /** A failure that came after the timings, such as an exception in the measured script. */
  lateFailure?: string;
  status: number | null;
  signal: NodeJS.Signals | null;
}

function parseReply(text: string): Reply | undefined {
  try {
    return replySchema.parse(JSON.parse(text));
  } catch {
    return undefined; // A crash or a lost connection has cut the line off, and the exit status says which.
  }
}

/** Runs a probe to its end. Its progress and the workload's prints go straight to standard error. */
export async function runProbe(command: ProbeCommand): Promise<ProbeOutcome> {
  const detached = !command.needsTerminal && process.platform !== 'win32';
  const child = spawn(command.program, command.args, {
    cwd: command.cwd,
    detached,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  child.stdin.on('error', () => undefined); // A probe that died early is reported by its status.
  child.stdin.write(`${JSON.stringify(command.request)}\n`);

  const started = performance.now();
  const remind = () =>
    console.error(`  still at work after ${Math.round((performance.now() - started) / 1000)} s`);
  const timers = [setInterval(() => child.stdin.write('\n'), HEARTBEAT_MS), setInterval(remind, REMINDER_MS)];

  let reply: Reply | undefined;
  let lateFailure: string | undefined;
  let deadline: NodeJS.Timeout | undefined;
  function acceptReply(next?: Reply): void {
    const success = next && 'results' in next ? next : undefined;
    if (success?.isUnfinished) return command.onUnfinished?.(success.results);
    // A failure in a later pass must not cost the timings that have already come.
    if (next && 'failure' in next && reply) lateFailure = next.failure;
    else reply = next ?? reply;
    // The probe is killed if it neither sends the fuller reply that it has promised, nor exits.
    const patienceMs = (success?.moreWithinSeconds ?? 0) * 1000 + GRACE_MS;
    clearTimeout(deadline);
    deadline = setTimeout(() => killProcess(child, detached), Math.min(patienceMs, LONGEST_TIMEOUT_MS));
  }
  const lines = createInterface({ input: child.stdout }).on('line', (line) => {
    if (line.startsWith(REPLY_MARKER)) acceptReply(parseReply(line.slice(REPLY_MARKER.length)));
    else if (line) console.error(line);
  });
  const outputEnded = new Promise((resolve) => lines.once('close', resolve));

  const cleanUp = () => {
    [...timers, deadline].forEach(clearTimeout);
    killProcess(child, detached);
    child.stdin.destroy();
    child.stdout.destroy();
  };
  return withCleanup(cleanUp, async () => {
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
    await Promise.race([outputEnded, delay(GRACE_MS, undefined, { ref: false })]);
    return { reply, lateFailure, status, signal };
  });
}

/** Returns the probe's result. If there is none, it throws the failure, with the advice for its cause. */
export function requireResult(
  { reply, lateFailure, status, signal }: ProbeOutcome,
  adviceByCause: Partial<Record<string, string>> = {},
): SuccessReply {
  if (!reply) {
    const how = signal ? `was killed by ${signal}` : `ended with status ${String(status)}`;
    const hint =
      signal === 'SIGKILL'
        ? 'The system does that when main memory runs out: try a smaller --size.'
        : 'Its own messages, if any, are above.';
    throw new ExpectedError(`The probe ${how} before it gave a result. ${hint}`);
  }
  if ('failure' in reply) {
    throw new ExpectedError([reply.failure, adviceByCause[reply.cause]].filter(Boolean).join('\n'));
  }
  if (lateFailure !== undefined) {
    console.error(`${lateFailure}\nWarning: that came after the timed runs, so the timings are kept.`);
  } else if (reply.moreWithinSeconds !== undefined) {
    console.error(
      reply.results.some((it) => it.timeline)
        ? "Warning: a last pass crashed or hung. The timeline is kept, without its layers and the card's limits."
        : 'Warning: the pass under torch.profiler crashed or hung. The timings are kept, with no timeline.',
    );
  }
  return reply;
}
