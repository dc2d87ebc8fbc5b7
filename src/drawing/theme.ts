import { createContext, useContext } from 'react';
import { type ColorName, type Theme, themeOf } from '../storyboard/colors';
import type { Tone } from '../storyboard/speech';

export const ThemeContext = createContext(themeOf().theme);

export const useTheme = (): Theme => useContext(ThemeContext);

export const TONE_COLOR: Record<Tone, ColorName> = {
  info: 'accent',
  wrong: 'wrong',
  right: 'event',
  caution: 'timer',
};
