// Builds the ssh command that runs the probe on a server.

/** These are exit statuses. ssh gives 255 for a failure of its own, and otherwise that of the remote command. */
export const SSH_FAILED = 255;
export const FOLDER_MISSING = 97;
export const COMMAND_MISSING = [126, 127];

const NEVER_HANG = ['ConnectTimeout=20', 'ServerAliveInterval=10', 'ServerAliveCountMax=3'];

/** Quotes one word for the server's shell. Only a leading `~/` keeps its meaning. */
function quoteForShell(word: string): string {
  const home = /^~(\/|$)/.exec(word)?.[0] ?? '';
  const rest = word.slice(home.length);
  return home + (rest && `'${rest.replaceAll("'", `'\\''`)}'`);
}

/** Builds the arguments with which the user's own ssh runs `command` on `host`. */
export function buildSshArguments(host: string, folder: string | undefined, command: string[]): string[] {
  const enter = folder === undefined ? '' : `cd -- ${quoteForShell(folder)} || exit ${FOLDER_MISSING}; `;
  const options = NEVER_HANG.flatMap((option) => ['-o', option]);
  return ['-T', ...options, '--', host, `${enter}exec ${command.map(quoteForShell).join(' ')}`];
}
