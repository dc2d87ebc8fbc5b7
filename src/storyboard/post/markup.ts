// Writes text so that Telegram shows it as it is, and does not take it for markup.

/** Matches what Telegram would format: bold, italics, spoilers, strikethrough, code and Markdown links. */
const FORMATTING = /\*\*|__|\|\||~~|`|\]\(/;
/** Matches what Telegram would turn into a link, a mention, a tag or a command, such as "model.py" or "@name". */
const LINK = /[\p{L}\d]\.\p{L}{2}|:\/\/|(^|[^\p{L}\d])[@#$/][\p{L}\d]/u;

const replaceBackticks = (text: string) => text.replaceAll('`', 'ˋ');

/** Telegram leaves the text between backticks as it is. */
const formatInlineCode = (text: string) => `\`${replaceBackticks(text)}\``;

/** Keeps Telegram from formatting a text, and from making a link of it. */
export function escapeText(text: string): string {
  return FORMATTING.test(text) || LINK.test(text) ? formatInlineCode(text) : text;
}

/** Keeps Telegram from formatting a text that is meant to be a link or a mention, such as the channel's name. */
export function escapeFormatting(text: string): string {
  return FORMATTING.test(text) ? formatInlineCode(text) : text;
}

/** Formats a fenced block of code. A fence inside the code is replaced, so that it cannot end the block. */
export function formatCodeBlock(language: 'python' | 'diff', lines: string[]): string {
  return `\`\`\`${language}\n${lines.join('\n').replace(/`{3,}/g, replaceBackticks)}\n\`\`\``;
}
