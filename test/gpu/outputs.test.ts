import { describe } from 'vitest';
import { Folder } from '../probe/harness';
import { testOutputProperties } from '../support/output-properties';

describe('two outputs, in real PyTorch', () => testOutputProperties(() => new Folder()));
