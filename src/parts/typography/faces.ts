/** The bundled fonts, by their files under public/. */
export const FONT_FILES = {
  display: 'fonts/InterDisplay-ExtraBold.woff2',
  strong: 'fonts/Inter-Bold.woff2',
  plain: 'fonts/Inter-Medium.woff2',
  code: 'fonts/JetBrainsMono-Medium.woff2',
} as const;

export type Face = keyof typeof FONT_FILES;

export const fontFamily = (face: Face): string => `explainer-${face}`;

/** The least size at which each kind of text can be read on a phone. */
export const LEAST_SIZE = { title: 56, sentence: 40, code: 32, label: 30, note: 26 } as const;

type Role = keyof typeof LEAST_SIZE;

export interface Style {
  role: Role;
  face: Face;
  /** Used where there is room; otherwise the text shrinks towards its role's least size. */
  size: number;
}

export const STYLE = {
  title: { role: 'title', face: 'display', size: 64 },
  headline: { role: 'sentence', face: 'display', size: 64 },
  detail: { role: 'sentence', face: 'plain', size: 44 },
  tip: { role: 'sentence', face: 'strong', size: 46 },
  code: { role: 'code', face: 'code', size: 36 },
  figure: { role: 'label', face: 'strong', size: 44 },
  label: { role: 'label', face: 'strong', size: 38 },
  smallLabel: { role: 'label', face: 'strong', size: 32 },
  plainLabel: { role: 'label', face: 'plain', size: 30 },
  note: { role: 'note', face: 'plain', size: 26 },
} as const satisfies Record<string, Style>;
