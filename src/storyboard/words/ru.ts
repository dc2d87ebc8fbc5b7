import type { Wording } from './wording';

const plural = new Intl.PluralRules('ru');

const WRONG = { title: 'Неправильно: замер без sync', subtitle: 'Таймер видит лишь запуск' };
const CURE = 'Нужен synchronize()';
const RIGHT = 'Правильно: cuda.Event + sync';
const RISKY = 'Ненадёжно: замер без sync';
const besideEvents = (kernels?: string) =>
  kernels ? `Кернелы в сумме: ${kernels}` : 'Паузы GPU тоже идут в счёт';

export const ru: Wording = {
  notation: { tag: 'ru', units: { us: 'мкс', ms: 'мс', s: 'с' } },
  // В 2 раза, в 8,8 раза, но в 5 раз, в 21 раз.
  factor: (ratio, value) => `в ${ratio} ${['few', 'other'].includes(plural.select(value)) ? 'раза' : 'раз'}`,
  topic: 'Как замерить время на GPU',
  lanes: { cpu: 'CPU', gpu: 'GPU' },

  launch: {
    subtitle: 'CPU ставит работу в очередь и идёт дальше',
    headline: 'CPU не ждёт GPU',
    usualHeadline: 'Обычно CPU не ждёт GPU',
    detail: 'Python свободен, а GPU считает',
    launches: '← запуски',
    queue: 'очередь',
    free: 'уже свободен',
    kernel: 'kernel',
    notToScale: 'схема, не в масштабе',
  },

  stories: {
    wrong: ({ submit, event, factor }) => ({
      naive: {
        ...WRONG,
        callout: factor && `Занижено ${factor}`,
        headline: `${submit} вместо ${event}`,
        detail: CURE,
      },
      events: { title: RIGHT, headline: `Между событиями: ${event}`, detail: 'Столько и работал GPU' },
      cover: { lead: 'Твой таймер врёт', punch: factor ?? 'без sync' },
      post: `Вызов лишь ставит работу в очередь GPU. Без synchronize() таймер видит только запуск${
        factor ? ` и здесь занижает время ${factor}` : ''
      }.`,
    }),

    timersAgree: ({ submit, event, kernels, cause }) => ({
      naive: {
        title: 'Повезло: замер без sync',
        subtitle: cause,
        headline: `Сошлось: ${submit} и ${event}`,
        detail: 'С другим кодом не повезёт',
      },
      events: { title: RIGHT, headline: `Между событиями: ${event}`, detail: besideEvents(kernels) },
      cover: { lead: 'Таймер не соврал?', punch: 'Повезло' },
      post: `${cause}, поэтому таймер без sync сошёлся с событиями. С другим кодом так не будет.`,
    }),

    timersDiffer: ({ submit, event, kernels, cause }) => ({
      naive: {
        title: RISKY,
        subtitle: cause,
        headline: `Таймер ${submit}, Event ${event}`,
        detail: 'С другим кодом будет иначе',
      },
      events: { title: RIGHT, headline: `Между событиями: ${event}`, detail: besideEvents(kernels) },
      cover: { lead: 'Таймер без sync', punch: 'ненадёжен' },
      post: `${cause}, и таймер без sync показывает время CPU. С другим кодом будет иначе.`,
    }),

    missedWork: ({ submit, event, wall, factor }) => ({
      naive: {
        ...WRONG,
        callout: factor && `Занижено ${factor}`,
        headline: `${submit} вместо ${wall}`,
        detail: CURE,
      },
      events: {
        title: 'Осторожно: Event видит не всё',
        headline: `Event: ${event}, с sync: ${wall}`,
        detail: 'Дождись всех стримов до end.record()',
      },
      eventsTip: 'cuda.Event, но дождись всех стримов',
      cover: { lead: 'Даже cuda.Event', punch: 'видит не всё' },
      post: 'Часть работы прошла мимо событий, например в другом стриме. Верь таймеру с sync или дождись всех стримов до end.record().',
    }),

    tooShort: ({ submit, event }) => ({
      naive: {
        ...WRONG,
        title: RISKY,
        headline: `Таймер ${submit}, Event ${event}`,
        detail: 'Вызов слишком короткий',
      },
      events: {
        title: 'Осторожно: слишком коротко',
        headline: `${event} — в основном запуск`,
        detail: 'Замеряй пачку вызовов разом',
      },
      eventsTip: 'cuda.Event вокруг пачки вызовов',
      cover: { lead: 'Ты замерил', punch: 'лишь запуск' },
      post: 'Вызов так короток, что замер — в основном накладные расходы на запуск. Замеряй пачку вызовов одной парой событий.',
    }),
  },

  causes: {
    'launch-blocking': 'Включён CUDA_LAUNCH_BLOCKING',
    'hidden-sync': 'Внутри вызова спрятан sync',
    'many-launches': 'CPU занят мелкими запусками',
    'full-queue': 'Очередь запусков переполнена',
    unknown: 'Этот вызов держит CPU',
  },

  bars: {
    launch: 'запуск',
    busy: 'занят вызовом',
    allItTimed: (time) => `← весь замер: ${time}`,
    running: 'ещё работает →',
    waiting: 'ждёт в synchronize()',
    queued: 'ждёт своей очереди',
    outside: 'работа вне событий',
    work: (time) => `работа: ${time}`,
    synced: (time) => `полное время: ${time}`,
    betweenEvents: (time) => `между событиями: ${time}`,
    events: (time) => `события: ${time}`,
    kernels: (time) => `Σ кернелов: ${time}`,
  },

  comments: {
    stillRunning: 'GPU ещё считает!',
    drain: 'дождись очереди',
    wait: '← ждём GPU!',
    thenRead: 'сначала жди GPU',
  },

  checklist: {
    title: 'Чеклист бенчмарка',
    warmUp: { heading: 'Прогрей GPU', detail: '10+ итераций до замера' },
    events: {
      heading: 'Замеряй через cuda.Event',
      code: 'torch.cuda.Event(enable_timing=True)',
      detail: 'synchronize() перед стартом и перед чтением',
    },
    median: { heading: 'Медиана, не среднее', detail: 'по многим прогонам' },
    inference: { heading: 'Для инференса', code: 'model.eval() + torch.no_grad()' },
    firstCall: '1-й вызов',
    medianMark: 'медиана',
  },

  provenance: {
    samples: (shown, count) =>
      count === 1
        ? 'один замер'
        : `медиана по ${shown} ${plural.select(count) === 'one' ? 'замеру' : 'замерам'}`,
    driver: 'CUDA Driver API',
  },

  caveats: {
    profiled: 'под профайлером',
    'shared-gpu': 'GPU общий',
    'launch-blocking': 'блокирующий запуск',
    'output-differs': 'результат не совпал',
    throttled: 'частота GPU снижалась',
    drift: 'время дрейфует',
    noisy: 'большой разброс',
    'few-samples': 'замеров мало',
  },

  notOnlyWork: {
    'shared-gpu': 'GPU был занят и другим процессом',
    profiled: 'Профайлер завышает это время',
    'output-differs': 'Но результат не совпал с эталоном',
  },

  actualTime: 'На самом деле',

  post: {
    naive: 'Таймер без sync',
    synced: 'Таймер с sync',
    events: 'Между событиями',
    kernels: 'Кернелы',
    tips: [
      'Прогрей GPU: 10+ итераций',
      'Бери cuda.Event с enable_timing=True',
      'synchronize() перед стартом и перед чтением',
      'Делай много прогонов',
      'Считай медиану, не среднее',
      'Для инференса включи model.eval()',
      'И отключи autograd: torch.no_grad()',
    ],
  },
};
