import type { profile as english } from '../en/profile';

export const profile: typeof english = {
  topics: {
    slow: 'Почему тормозит {workload}',
    short: 'Почему тормозит модель',
    plain: '{workload}: куда уходит время',
    trace: 'Разбираем трейс torch.profiler',
  },

  covers: {
    line: { lead: 'Одна строка съедает', punch: '{share} времени' },
    anomaly: { lead: 'Забыли выключить', punch: 'detect_anomaly' },
    launches: { lead: '{kernels} за вызов', punch: 'CPU не успевает' },
    setUp: { lead: 'В трейс попал', punch: 'холодный старт' },
  },

  call: {
    title: 'Один вызов от начала до конца',
    traceTitle: 'Один шаг под профайлером',
    post: 'Один вызов занимает {total}.',
    tracePost: 'Под профайлером один шаг занимает {total}.',
    gpu: { headline: 'Темп задаёт GPU', detail: 'Он работает {busy} из {total}', post: 'Темп задаёт GPU.' },
    loader: {
      headline: 'GPU простаивает {idle} времени',
      detail: 'Он ждёт батч от DataLoader',
      post: 'GPU простаивает {idle} времени: ждёт батч от DataLoader.',
    },
    setUp: {
      headline: 'Это первый вызов',
      detail: 'Библиотеки ещё только загружаются',
      post: 'Это первый вызов: библиотеки ещё только загружаются.',
    },
  },

  operators: {
    title: 'Куда уходит время GPU',
    stepTitle: 'Из чего состоит шаг',
    post: 'Куда уходит время GPU:',
  },
  phases: { copy: 'копирование', forward: 'forward', backward: 'backward', optimizer: 'оптимизатор' },
  sorts: {
    matmul: 'умножение матриц',
    convolution: 'свёртки',
    communication: 'обмен между GPU',
    pooling: 'пулинг',
    uploads: 'загрузка на GPU',
    'read-backs': 'чтение с GPU',
    'copies and casts': 'копии и смена типа',
    'optimizer update': 'оптимизатор',
    'fused kernels': 'слитые кернелы',
    add: 'сложение',
    mul: 'поэлементное умножение',
    div: 'деление',
    rest: 'остальное',
  },

  work: {
    fp32: {
      lead: '{share} времени GPU —',
      punch: 'без тензорных ядер',
      part: 'В fp32',
      headline: '{share} — умножения в fp32',
      detail: 'Тензорные ядра простаивают',
      post: '{share} времени GPU уходит на умножения в fp32, мимо тензорных ядер.',
    },
    fp64: {
      lead: '{share} времени GPU —',
      punch: 'во float64',
      part: 'Во float64',
      headline: '{share} считается во float64',
      detail: 'В NumPy это тип по умолчанию',
      post: '{share} времени GPU уходит на вычисления во float64.',
    },
    unaligned: {
      lead: '{share} времени GPU —',
      punch: 'из-за размера',
      part: 'Медленный matmul',
      headline: '{share} — медленный matmul',
      detail: 'Размер матрицы не кратен 8',
      post: '{share} времени GPU уходит на медленный matmul: размер матрицы не кратен 8.',
    },
    oddSize: {
      lead: 'Всё тормозит одно число:',
      punch: '{size}',
      part: 'Медленный matmul',
      headline: '{share} — медленный matmul',
      detail: 'Размер {size} не кратен 8',
      post: '{share} времени GPU уходит на медленный matmul: размер {size} не кратен 8.',
    },
    'unfused-attention': {
      lead: '{share} времени GPU —',
      punch: 'на attention',
      part: 'Attention',
      headline: 'Attention собран по кускам',
      detail: 'Эти куски занимают {share} времени',
      post: '{share} времени GPU уходит на attention: он собран из отдельных кернелов, и каждый проходит по всей матрице внимания.',
    },
    casts: {
      lead: '{share} времени GPU —',
      punch: 'на копии',
      part: 'Копии и смена типа',
      headline: '{share} — копии и смена типа',
      detail: 'Дольше, чем сами вычисления',
      post: '{share} времени GPU уходит на копии и смену типа — больше, чем на сами вычисления.',
    },
    layout: {
      lead: '{share} времени GPU —',
      punch: 'на смену формата',
      part: 'Смена формата',
      headline: 'Свёртки перекладывают данные',
      detail: 'Из NCHW в NHWC и обратно — {share}',
      post: '{share} времени GPU уходит на перекладку данных из NCHW в NHWC и обратно.',
    },
    pageable: {
      lead: '{share} времени GPU —',
      punch: 'копирование',
      part: 'Копирование',
      headline: '{share} уходит на копирование',
      detail: 'Память обычная, а не pinned',
      post: 'Копирование занимает {share} времени GPU: память обычная, а не pinned.',
    },
    noCache: {
      lead: 'На каждый токен —',
      punch: 'весь промпт',
      part: '{top}',
      headline: 'Одно и то же по кругу',
      detail: 'Каждый токен пересчитывает промпт',
      post: 'На каждый токен GPU заново считает весь промпт.',
    },
    little: {
      lead: '{share} времени GPU —',
      punch: '{top}',
      part: '{top}',
      headline: 'На всё это — лишь {busy}',
      detail: 'Ускорять кернелы почти бесполезно',
      post: 'Работы у него всего на {busy}, так что ускорять кернелы почти бесполезно.',
    },
    step: {
      lead: '{share} времени GPU —',
      punch: '{top}',
      part: '{top}',
      headline: 'Дороже всего — {phase}',
      detail: 'А из операций — {top}: {share}',
      post: 'Из операций дороже всего {top}: {share}.',
    },
    plain: {
      lead: '{share} времени GPU —',
      punch: '{top}',
      part: '{top}',
      headline: 'Дороже всего — {top}',
      detail: 'Это {share} времени GPU',
      post: 'Дороже всего — {top}: {share}.',
    },
  },

  line: {
    title: 'Строка, которая тормозит',
    cases: {
      busy: {
        headline: 'GPU ждёт одну строку',
        detail: 'На неё уходит {share} времени CPU',
        post: '{share} времени CPU уходит на одну строку:',
      },
      loader: {
        headline: 'GPU ждёт одну строку',
        detail: 'Батч готовится в главном процессе',
        post: 'Батч готовится в главном процессе, и {share} времени CPU уходит на одну строку:',
      },
      workers: {
        headline: 'Батч ещё не готов',
        detail: 'Воркеры DataLoader не успевают',
        post: '{share} времени CPU ждёт воркеров DataLoader:',
      },
      launches: {
        headline: 'Запуски идут отсюда',
        detail: 'Python запускает кернелы по одному',
        post: '{share} времени CPU уходит на запуски из этой строки:',
      },
      anomaly: {
        headline: 'Включён detect_anomaly',
        detail: 'Каждая операция сохраняет стек',
        post: 'Из-за detect_anomaly каждая операция здесь сохраняет стек:',
      },
      waits: {
        headline: 'Здесь CPU встаёт',
        detail: 'И ждёт {share} времени вызова',
        post: 'Здесь CPU ждёт {share} времени вызова:',
      },
      copy: {
        headline: 'Здесь CPU встаёт',
        detail: 'И ждёт, пока данные скопируются',
        post: 'Здесь CPU ждёт копирования — {share} времени вызова:',
      },
      loop: {
        headline: 'Она ждёт GPU {times}',
        detail: 'И каждый раз очередь пустеет',
        post: 'Эта строка ждёт GPU {times}:',
      },
      compiles: {
        headline: 'Здесь идёт перекомпиляция',
        detail: 'Это {share} медленного прогона',
        post: 'Здесь идёт перекомпиляция — {share} медленного прогона:',
      },
      stalls: {
        headline: 'Здесь вызов и застревает',
        detail: 'Это {share} медленного прогона',
        post: 'На эту строку уходит {share} медленного прогона:',
      },
    },
  },

  cure: {
    title: 'Что делать',
    none: 'Явных потерь в записи не видно.',
    gains: {
      limit: {
        detail: 'Оценка сверху: быстрее {change}',
        post: 'Оценка сверху — быстрее {change}. Сколько выйдет на деле, покажет замер.',
      },
      stake: {
        detail: 'По оценке, на кону {share} времени',
        post: 'По оценке, на кону {share} времени. Сколько выиграешь, покажет замер.',
      },
      tail: {
        detail: 'По оценке, среднее упадёт до медианы',
        post: 'Тогда среднее должно упасть почти до медианы.',
      },
      unknown: { detail: 'Сколько выиграешь, покажет замер', post: 'Сколько выиграешь, покажет замер.' },
    },
  },
};
