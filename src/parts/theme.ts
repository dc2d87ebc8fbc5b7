// The React context through which every component gets the video's colours.
import { createContext, useContext } from 'react';
import { buildTheme, type Theme } from './colors';

export const ThemeContext = createContext(buildTheme().theme);

export const useTheme = (): Theme => useContext(ThemeContext);
