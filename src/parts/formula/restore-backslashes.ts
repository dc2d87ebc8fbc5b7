// Authors often write "\frac" in JSON with one backslash. JSON reads its "\f" as a control character, and does the
// same to \beta, \theta, \rho and \nabla. This file turns such characters back into TeX commands.

const CONTROL_AND_LETTERS = /([\b\f\n\r\t])([a-zA-Z]*)/g;
const ESCAPE_LETTERS: Record<string, string> = { '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't' };
/** After the start of an array, the end of its row, or an indentation, a line break or a tab is probably meant. */
const EXPECTS_SPACE = /(?:\\\\|\\begin(?:\{[^}]*\})+)\s*$|[\r\n]\t*$/;
/** No line of a formula ends with one of these characters, so after them a command is probably meant. */
const EXPECTS_COMMAND = /(?:^|[ {(^_$])$/;

/**
 * A backspace or a form feed always starts a command. A line break or a tab may also be meant as white space, so
 * the letters and the text around it decide. If nothing does, as for \nu, the reason is added to `ambiguities`.
 */
export function restoreBackslashes(
  typed: string,
  isCommand: (name: string) => boolean,
  ambiguities: string[],
): string {
  return typed.replace(CONTROL_AND_LETTERS, (match, control: string, letters: string, offset: number) => {
    const name = `${ESCAPE_LETTERS[control] ?? ''}${letters}`;
    const command = `\\${name}`;
    const before = typed.slice(0, offset);
    const after = typed.slice(offset + match.length);
    if (control === '\b' || control === '\f') return command;
    if (!letters) return match;
    if (!isCommand(name)) {
      // The author's own command, or a misspelt one, is restored too. Otherwise "\thetta" would be drawn as "hetta".
      const isWithinLine = control === '\n' ? after.startsWith('{') : !EXPECTS_SPACE.test(before);
      return letters.length > 1 && isWithinLine ? command : match;
    }
    if (letters.length > 1) return command;
    if (EXPECTS_SPACE.test(before)) return match;
    if (control === '\n' && !EXPECTS_COMMAND.test(before)) {
      ambiguities.push(
        `${command} may be that command, or a new line and "${letters}". In JSON, write \\${command} for the command, or a space after the \\n`,
      );
    }
    return command;
  });
}
