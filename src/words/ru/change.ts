// The Russian texts of the acts "trials" and "change": what --tune tried, and which lines changed.
import type * as english from '../en/change';

export const trials: typeof english.trials = {
  title: 'Что помогло, а что нет',
  post: 'Что пробовали:',
  results: {
    faster: 'быстрее {change}',
    noGain: 'без разницы',
    slower: 'медленнее {change}',
    outputDiffers: '{mismatch}',
    unverified: 'ответ не сверить',
    failed: 'не заработало',
  },
  verdicts: {
    none: { headline: 'Ничего не помогло', detail: 'Каждую правку сравнили с исходником' },
    noneRan: { headline: 'Проверить не вышло', detail: 'Ни одна правка не запустилась' },
    stopped: { headline: 'Перебор прервали', detail: 'Победитель не подтверждён' },
    unverified: { headline: 'Победителя нет', detail: 'Сверить результаты не удалось' },
    one: { headline: 'Помогла {helped} из {tried}', detail: 'Это {cure}' },
    some: { headline: 'Помогли {helped} из {tried}', detail: 'Лучшая — {cure}' },
    all: { headline: 'Помогли все правки', detail: 'Лучшая — {cure}' },
  },
};

export const change: typeof english.change = {
  leadOfOne: 'Одна строка — и быстрее',
  lead: '{lines} — и быстрее',
  titles: {
    author: 'Вся правка: {lines}',
    trial: 'Вся правка: {lines}',
    sample: 'Суть правки',
    switch: 'Что переключили',
    backend: 'Как это включить',
  },
  samplePost: 'Суть правки на типичном вызове:',
  backendPost: 'Как выбрать этот кернел в PyTorch:',
  leftOutPost: 'Код в пост не поместился.',
  setup: 'разовая подготовка: {setup}',
  setupPost: 'Разовая подготовка занимает {setup}.',
  effects: {
    other: '{after} вместо {before}',
    together: 'Числа короче, кернелов меньше',
    tf32: 'Считают тензорные ядра',
    bf16: 'Считаем в bf16, а не в fp32',
    fp16: 'Считаем в fp16, а не в fp32',
    graph: 'Один запуск на все кернелы',
    compile: 'Компилятор сливает кернелы',
    'reduce-overhead': 'Компиляция и CUDA graph',
    'channels-last': 'Тензоры лежат в NHWC',
    'no-grad': 'Autograd не строит граф',
  },
  outputs: {
    same: 'Результат совпал до бита',
    close: 'Расхождение в ответе: {error}',
    differs: 'Но {mismatch}',
    unverified: 'Сверить результаты не удалось',
  },
};
