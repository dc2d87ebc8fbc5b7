// The Russian texts of the act "why" about matrix sizes that are not aligned.
import type { alignment as english } from '../../en/why/alignment';

export const alignment: typeof english = {
  title: 'Почему matmul медленный',
  headline: 'Строки съехали с сетки',
  detail: 'Быстрый кернел читает по 8 чисел сразу',
  post: 'Строки матрицы лежат в памяти подряд, а быстрый кернел читает их по 8 чисел, строго по сетке. Если длина строки не кратна 8, строки с сетки съезжают, и работает медленный кернел; нули в конце строки возвращают их на место.',
  labels: {
    row: 'длина строки не кратна 8',
    paddedRow: 'дополним до кратной',
    rowOf: 'строка: {value}',
    zeros: 'нули',
    step: '8 чисел',
    indivisible: '{value} не делится на 8',
    slow: 'медленный кернел',
    fast: 'быстрый кернел',
    atMost: 'до ≈{value}',
    schematic: 'схема',
  },
};
