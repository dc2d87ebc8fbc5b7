import { createContext, useContext } from 'react';
import { type Theme, themeOf } from './colors';

export const ThemeContext = createContext(themeOf().theme);

export const useTheme = (): Theme => useContext(ThemeContext);
