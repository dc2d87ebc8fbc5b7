// The video's fonts and text styles.

/** The bundled fonts, by their files under public/. They are TTF, because resvg cannot read WOFF. */
export const FONT_FILES = {
  display: 'fonts/InterDisplay-ExtraBold.ttf',
  strong: 'fonts/Inter-Bold.ttf',
  plain: 'fonts/Inter-Medium.ttf',
  code: 'fonts/JetBrainsMono-Medium.ttf',
} as const;

export type Face = keyof typeof FONT_FILES;

/** The family name that is stored in each file. resvg finds a font only by this name. */
export const FONT_FAMILIES: Record<Face, string> = {
  display: 'Inter Display ExtraBold',
  strong: 'Inter',
  plain: 'Inter Medium',
  code: 'JetBrains Mono Medium',
};

/** The smallest font size, in pixels, at which each kind of text can be read on a phone. */
export const MIN_FONT_SIZE = { title: 56, sentence: 40, code: 32, label: 30, note: 26 } as const;

type Role = keyof typeof MIN_FONT_SIZE;

export interface TextStyle {
  role: Role;
  face: Face;
  /** The font size where there is room. Elsewhere the text shrinks, down to its role's smallest size. */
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
} as const satisfies Record<string, TextStyle>;
