import { createContext, useContext } from 'react';
import { type Theme, buildTheme } from './colors';

export const ThemeContext = createContext(buildTheme().theme);

export const useTheme = (): Theme => useContext(ThemeContext);
