// Lists the places where a line of Python may break, and how much a programmer would dislike each of them.

export interface LineBreak {
  /** The index at which the next row starts. */
  index: number;
  /** The index of the innermost bracket that is open there. */
  opening?: number;
  cost: number;
}

interface Brackets {
  opening: number;
  closing: number;
}

/** The first pattern that matches a place gives its cost. A looser operator is a better place than a tighter one. */
const PLACES: [pattern: RegExp, cost: number][] = [
  [/(?<=[([{])(?! *[)\]}])/g, 0],
  [/(?<=,)(?! *[)\]}])/g, 1],
  [/(?<=\S) (?=(for|if|else|or|and) )/g, 1],
  [/(?<=\S) (?=([<>]=?|[=!]=|[|&^]) )/g, 2],
  [/(?<=\S) (?=[-+] )/g, 3],
  [/(?<=\S) (?=([*@%]|\/\/?) )/g, 5],
  [/(?<=[)\]])\.(?=[\p{L}_])/gu, 6],
  [/(?<= [-+*/]?=|:) /g, 6],
  [/(?<=[\p{L}\d_)\]])(?<!\de)(?<!\*)[-+*/](?![=>])/gu, 20],
  [/(?<=[-+*/%@<>]) /g, 60],
  [/(?<=\S) (?! *\\$)/g, 30],
  [/(?<=[\p{L}_]\d*)\.(?=[\p{L}_])/gu, 70],
];
const COST = { row: 8, perBracket: 10, backslash: 16, insideTerm: 50 };
/** Brackets with no more characters than this between them are read as one term, as in `softmax(dim=-1)`. */
const MAX_TERM_LENGTH = { subscript: 24, other: 14 };

function listBrackets(maskedCode: string): Brackets[] {
  const all: Brackets[] = [];
  const open: Brackets[] = [];
  for (const { 0: bracket, index } of maskedCode.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) {
      const brackets = { opening: index, closing: Infinity };
      all.push(brackets);
      open.push(brackets);
    } else Object.assign(open.pop() ?? {}, { closing: index });
  }
  return all;
}

/** `maskedCode` has its strings blanked and no comment. The breaks come in the order of the line. */
export function listLineBreaks(maskedCode: string): LineBreak[] {
  const brackets = listBrackets(maskedCode);
  const isSubscript = (opening: number) =>
    /^[\p{L}\d_)\]]\[$/u.test(maskedCode.slice(opening - 1, opening + 1));
  const isTerm = ({ opening, closing }: Brackets) =>
    closing - opening - 1 <= MAX_TERM_LENGTH[isSubscript(opening) ? 'subscript' : 'other'];

  const breaks = new Map<number, LineBreak>();
  for (const [pattern, placeCost] of PLACES)
    for (const { index } of maskedCode.matchAll(pattern)) {
      if (breaks.has(index) || index === maskedCode.length) continue;
      const around = brackets.filter(({ opening, closing }) => opening < index && index <= closing);
      const depthCost = around.length * COST.perBracket || COST.backslash;
      const cost = COST.row + placeCost + depthCost + (around.some(isTerm) ? COST.insideTerm : 0);
      breaks.set(index, { index, opening: around.at(-1)?.opening, cost });
    }
  return [...breaks.values()].sort((first, second) => first.index - second.index);
}
