import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toPlainText } from '../../src/common/plain-text';
import { SEEDED } from '../recording/documents';

it.each([
  ['\x1b[31mred\x1b[0m', 'red'],
  ['\x1b]0;title\x07name', 'name'],
  ['two\r\nlines\tand a tab', 'two lines and a tab'],
  ['abc\u202edef', 'abcdef'],
  ['bell\x07\x9b\ud800', 'bell\ufffd\ufffd\ufffd'],
  ['Сеть <b> & "漢" 👨‍🔬', 'Сеть <b> & "漢" 👨‍🔬'],
])('makes %j plain', (text, plain) => {
  expect(toPlainText(text)).toBe(plain);
});

it('leaves nothing that a terminal acts on, and changes nothing twice', () => {
  const unit = fc.oneof(
    fc.constantFrom(...'\x1b[]\x07m0;\n\u202e\u2066\x9b'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const plain = toPlainText(text);
      expect(plain).not.toMatch(/[\p{Control}\p{Bidi_Control}]/u);
      expect(toPlainText(plain)).toBe(plain);
    }),
    SEEDED,
  );
});
