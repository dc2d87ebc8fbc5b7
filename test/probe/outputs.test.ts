import { describe } from 'vitest';
import { testOutputProperties } from '../support/output-properties';
import { noPython, withTorch } from './stand-ins';

describe.skipIf(noPython)('two outputs', () => testOutputProperties(withTorch));
