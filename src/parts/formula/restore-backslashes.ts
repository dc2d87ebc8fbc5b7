// With one backslash, JSON reads the start of \frac, \beta, \theta, \rho or \nabla as a control character.

const CONTROL_AND_LETTERS = /([\b\f\n\r\t])([a-zA-Z]*)/g;
const ESCAPE_LETTERS: Record<string, string> = { '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't' };
/** The end of an array's row, or an indentation: white space is expected after either. */
const EXPECTS_SPACE = /(?:\\\\|\\begin(?:\{[^}]*\})+)\s*$|[\r\n]\t*$/;
/** No line of a formula ends so. */
const EXPECTS_COMMAND = /(?:^|[ {(^_$])$/;

/**
 * Puts back the backslashes that JSON has taken. A line break or a tab is a command's start only if it spells one.
 * Before a single letter it may be either, as in \nu, and the cause goes to `doubts`.
 */
export function restoreBackslashes(typed: string, isCommand: (name: string) => boolean, doubts: string[]) {
  return typed.replace(CONTROL_AND_LETTERS, (whole, control: string, letters: string, at: number) => {
    const name = `${ESCAPE_LETTERS[control] ?? ''}${letters}`;
    const [before, after] = [typed.slice(0, at), typed.slice(at + whole.length)];
    const command = `\\${name}`;
    if (control === '\b' || control === '\f') return command;
    if (!letters) return whole;
    if (!isCommand(name)) {
      // A command of the author's own, or a misspelt one, must not be drawn as its last letters.
      const isInLine = control === '\n' ? after.startsWith('{') : !EXPECTS_SPACE.test(before);
      return letters.length > 1 && isInLine ? command : whole;
    }
    if (letters.length > 1) return command;
    if (EXPECTS_SPACE.test(before)) return whole;
    if (control === '\n' && !EXPECTS_COMMAND.test(before)) {
      doubts.push(
        `${command} may be that command, or a new line and "${letters}". In JSON, write \\${command} for the command, or a space after the \\n`,
      );
    }
    return command;
  });
}
