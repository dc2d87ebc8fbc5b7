// Starts the Python probe, on this machine or over ssh, and explains why it could not start.
import { gunzipSync } from 'node:zlib';
import { ExpectedError } from '../../common/errors';
import { getErrorCode } from '../../system/file-errors';
import { type ProbeCommand, type ProbeOutcome, requireResult, runProbe } from '../child-process';
import type { PythonLocation, TorchOptions } from '../options';
import { REPLY_MARKER } from '../protocol';
import { packProbe } from './single-file';
import { COMMAND_MISSING, FOLDER_MISSING, SSH_FAILED, buildSshArguments } from './ssh';

/** Takes the probe's source from standard input, so that nothing is installed or written where it runs. */
const BOOTSTRAP = [
  'import sys',
  'sys.version_info < (3, 8) and sys.exit("The probe needs Python 3.8 or newer: choose one with --python.")',
  // This drops the working folder from the path, where a file such as random.py would hide Python's own.
  'sys.path[:] = filter(None, sys.path)',
  'import json',
  'request = json.loads(sys.stdin.buffer.readline())',
  'probe = {"__name__": "gpu_timing_probe"}',
  'exec(compile(request["launcher"]["source"], "<probe>", "exec"), probe)',
  'probe["serve"](request)',
].join('; ');
const PYTHON_ARGUMENTS = ['-u', '-c', BOOTSTRAP];

const LOCAL_PYTHONS = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
/** The status of the `python` that Windows ships, which only advertises its store. */
const WINDOWS_PLACEHOLDER = 9009;

const USE_DRIVER = 'Or measure a built-in kernel with --source driver, which needs only the NVIDIA driver.';
const USE_ANOTHER_PYTHON = 'If another Python has it, name that one with --python.';
const USE_ANOTHER_MACHINE =
  'Without a GPU here, measure on a server with --ssh HOST, or in Colab (see docs/measuring.md).';

type ProbeRequest = Pick<ProbeCommand, 'request' | 'onUnfinished'>;

async function runIfPresent(command: ProbeCommand): Promise<ProbeOutcome | undefined> {
  try {
    return await runProbe(command);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'EINVAL'].includes(getErrorCode(error) ?? '')) return undefined;
    throw error;
  }
}

async function runHere({ python, folder }: PythonLocation, probeRequest: ProbeRequest) {
  const candidates = python === undefined ? LOCAL_PYTHONS : [python];
  for (const program of candidates) {
    const outcome = await runIfPresent({ program, args: PYTHON_ARGUMENTS, cwd: folder, ...probeRequest });
    if (!outcome || outcome.status === WINDOWS_PLACEHOLDER) continue;
    return requireResult(outcome, {
      'no-torch': `${USE_ANOTHER_PYTHON} ${USE_DRIVER}`,
      'no-gpu': USE_ANOTHER_MACHINE,
    });
  }
  throw new ExpectedError(
    `Python was not found: cannot run ${candidates.join(' or ')}. ` +
      `Install Python and PyTorch, or give the interpreter's path with --python.\n${USE_DRIVER}`,
  );
}

async function runOverSsh(
  host: string,
  { python = 'python3', folder }: PythonLocation,
  probeRequest: ProbeRequest,
) {
  const args = buildSshArguments(host, folder, [python, ...PYTHON_ARGUMENTS]);
  const outcome = await runIfPresent({ program: 'ssh', args, ...probeRequest, needsTerminal: true });
  if (!outcome) throw new ExpectedError('ssh was not found. Install an OpenSSH client and put it on PATH.');
  const useFullPath =
    'A command over ssh does not activate conda or a virtual environment: give the full path of its Python with --python.';
  if (!outcome.reply) {
    if (outcome.status === FOLDER_MISSING) {
      throw new ExpectedError(`Cannot enter the folder ${String(folder)} on ${host}. Check --remote-dir.`);
    }
    if (COMMAND_MISSING.includes(outcome.status ?? 0)) {
      throw new ExpectedError(`Python was not found on ${host}: cannot run ${python}. ${useFullPath}`);
    }
    if (outcome.status === SSH_FAILED || outcome.signal) {
      throw new ExpectedError(
        `The connection to ${host} failed or was lost, or the probe was killed there. Check that "ssh ${host}" works.`,
      );
    }
  }
  return requireResult(outcome, {
    'no-torch': `That is on ${host}. ${useFullPath}`,
    'no-gpu': `That is on ${host}.`,
  });
}

export async function runTorchProbe(
  options: TorchOptions,
  place: PythonLocation,
  wantsTrace: boolean,
  onUnfinished?: ProbeRequest['onUnfinished'],
): Promise<{ results: unknown[]; traces: (Uint8Array | undefined)[] }> {
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, '_$&').toLowerCase();
  const request = {
    // The probe starts the workers of --tune in the same way.
    launcher: { arguments: PYTHON_ARGUMENTS, source: packProbe() },
    marker: REPLY_MARKER,
    options: Object.fromEntries(Object.entries(options).map(([name, value]) => [snakeCase(name), value])),
    wantsTrace,
  };
  const { results, traces = [] } = await (place.host === undefined
    ? runHere(place, { request, onUnfinished })
    : runOverSsh(place.host, place, { request, onUnfinished }));
  return { results, traces: traces.map((it) => (it ? gunzipSync(Buffer.from(it, 'base64')) : undefined)) };
}
