import { join } from 'node:path';
import { FONT_FILES } from '../parts/typography/faces';

/** All that a site needs of public/, which may also hold large traces. */
export const ASSETS = [...Object.values(FONT_FILES), 'silence.wav'].map((name) => join('public', name));
