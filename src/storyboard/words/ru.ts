import type { Wording } from './wording';

const plural = new Intl.PluralRules('ru');

const counted = (one: string, few: string, many: string) => (shown: string, count: number) =>
  `${shown} ${{ one, many }[plural.select(count) as string] ?? few}`;

export const ru: Wording = {
  notation: { tag: 'ru', units: { us: 'мкс', ms: 'мс', s: 'с' } },
  // В 2 раза, в 8,8 раза, но в 5 раз, в 21 раз.
  factor: (ratio, value) => `в ${counted('раз', 'раза', 'раз')(ratio, value)}`,
  byPercent: (shown) => `на ${shown}%`,
  counts: {
    kernels: counted('ядро', 'ядра', 'ядер'),
    runs: counted('прогон', 'прогона', 'прогонов'),
    medianOf: (shown, count) =>
      count === 1 ? 'один прогон' : `медиана ${counted('прогона', 'прогонов', 'прогонов')(shown, count)}`,
  },

  lines: {
    topic: 'Как замерить время на GPU',

    cover: {
      timerLies: { lead: 'Твой таймер врёт', punch: '{factor}' },
      timerAgrees: { lead: 'Таймер не соврал?', punch: 'Повезло' },
      timerDiffers: { lead: 'Таймер без sync', punch: 'ненадёжен' },
      gpuIdle: { lead: 'GPU простаивает', punch: '{idle} времени' },
      hiddenSync: { lead: 'В твоём вызове', punch: 'спрятан sync' },
      blockingCopy: { lead: 'Твой CPU застрял', punch: 'на копировании' },
      missedWork: { lead: 'Даже cuda.Event', punch: 'видит не всё' },
      noGpuWork: { lead: 'Твоя модель', punch: 'не на GPU' },
      tooShort: { lead: 'Ты замерил', punch: 'лишь запуск' },
      slowTail: { lead: 'Медиана прячет', punch: 'тормоза' },
      inconsistent: { lead: 'Часы в этом замере', punch: 'расходятся' },
    },

    call: {
      title: 'Как идёт вызов на самом деле',
      asynchronous: {
        headline: 'CPU не ждёт GPU',
        detail: 'Вызов лишь ставит работу в очередь',
        post: 'Вызов лишь ставит работу в очередь GPU и сразу возвращается.',
      },
      queue: {
        headline: 'CPU не ждёт GPU',
        detail: 'GPU разбирает очередь: {kernels}',
        post: 'Вызов ставит в очередь {kernels} и возвращается, не дожидаясь GPU.',
      },
      launches: {
        headline: 'GPU простаивает {idle} времени',
        detail: '{kernels}: CPU не поспевает',
        post: 'Вызов запускает {kernels}, CPU не поспевает, и GPU простаивает {idle} времени.',
      },
      hostWork: {
        headline: 'GPU простаивает {idle} времени',
        detail: 'А CPU занят своим кодом',
        post: 'Пока CPU занят своим кодом, GPU простаивает — {idle} времени.',
      },
      gpuIdle: {
        headline: 'GPU простаивает {idle} времени',
        detail: 'Работа приходит слишком поздно',
        post: 'GPU простаивает {idle} времени: ждёт работы от CPU.',
      },
      hiddenSync: {
        headline: 'В вызове спрятан sync',
        detail: 'CPU ждёт в нём {wait}',
        post: 'В этом вызове спрятан sync, и CPU ждёт в нём {wait}.',
      },
      copy: {
        headline: 'Время уходит на копирование',
        detail: 'CPU его не ждёт',
        post: 'Время здесь уходит на копирование, и CPU его не ждёт.',
      },
      blockingCopy: {
        headline: 'Время уходит на копирование',
        detail: 'И CPU ждёт, пока оно закончится',
        post: 'Время здесь уходит на копирование, и CPU стоит, пока оно идёт.',
      },
      sideStream: {
        headline: 'Работа ушла в другой стрим',
        detail: 'А Event видит только свой',
        post: 'Работа здесь ушла в другой стрим.',
      },
      missedWork: {
        headline: 'Работа идёт мимо Event',
        detail: 'Похоже, в другом стриме',
        post: 'Часть работы, похоже, ушла в другой стрим.',
      },
      noGpuWork: {
        headline: 'GPU не делает ничего',
        detail: 'Модель и данные остались на CPU',
        post: 'GPU здесь не работал вовсе: модель и данные остались на CPU.',
      },
      tooShort: {
        headline: 'Запуск дольше работы',
        detail: 'На GPU — считаные микросекунды',
        post: 'Этот вызов так короток, что запуск идёт дольше самой работы.',
      },
      launchBlocking: {
        headline: 'Каждый запуск ждёт GPU',
        detail: 'Включён CUDA_LAUNCH_BLOCKING',
        post: 'Включён CUDA_LAUNCH_BLOCKING, поэтому каждый запуск ждёт GPU.',
      },
      fullQueue: {
        headline: 'Очередь переполнена',
        detail: '{kernels}: запуски ждут места',
        post: 'Здесь {kernels}: очередь переполняется, и запуски ждут места.',
      },
      held: {
        headline: 'Этот вызов держит CPU',
        detail: 'И отпускает только под конец',
        post: 'Обычно вызов не ждёт GPU, но этот держит CPU почти до конца.',
      },
      inconsistent: {
        headline: 'Часы в замере расходятся',
        detail: 'Обычно вызов идёт так',
        post: 'Часы в этом замере противоречат друг другу.',
      },
    },

    timer: {
      title: 'Неправильно: замер без sync',
      cautionTitle: 'Ненадёжно: замер без sync',
      tooLow: {
        headline: 'Время занижено {factor}',
        detail: '{timer} вместо {total}',
        post: 'Таймер без sync врёт {factor}: {timer} вместо {total}.',
      },
      agrees: {
        headline: 'Без sync совпало случайно',
        detail: 'С другим кодом может не совпасть',
        post: 'Таймер без sync угадал ({timer}) лишь потому, что вызов держит CPU.',
      },
      differs: {
        headline: '{timer} вместо {total}',
        detail: 'Это время CPU, а не GPU',
        post: 'Таймер без sync показал время CPU: {timer} вместо {total}.',
      },
      tooShort: {
        headline: 'Таймер видит лишь запуск',
        detail: '{timer} — это время CPU',
        post: 'Таймер без sync показал {timer}, и это время запуска.',
      },
      noGpuWork: {
        headline: '{timer} — это время CPU',
        detail: 'GPU ждать не пришлось: работы не было',
        post: 'Таймер показал {timer} — это работал CPU.',
      },
      inconsistent: {
        headline: 'Таймер показал {timer}',
        detail: 'Но сверить его не с чем',
        post: 'Таймер показал {timer}, а с sync — {synced}.',
      },
    },

    events: {
      title: 'Правильно: cuda.Event + sync',
      cautionTitle: 'Осторожно: тут врёт и Event',
      doubtTitle: 'С оговоркой: cuda.Event + sync',
      work: { headline: 'От start до end: {events}', detail: 'Это и есть время работы GPU' },
      partlyIdle: { headline: 'От start до end: {events}', detail: 'Из них GPU работал {busy}' },
      span: { headline: 'От start до end: {events}', detail: 'Вместе с паузами GPU, если они были' },
      slowTail: { headline: 'От start до end: {events}', detail: 'Это медиана, а среднее — {mean}' },
      sharedGpu: { headline: 'От start до end: {events}', detail: 'Но GPU делили с другим процессом' },
      profiled: { headline: 'От start до end: {events}', detail: 'Но профайлер завышает это время' },
      outputDiffers: { headline: 'От start до end: {events}', detail: 'Но результат не совпал с эталоном' },
      missedWork: { headline: 'Весь вызов: {synced}', detail: 'Без wait_stream() видно {events}' },
      tooShort: { headline: '{events} — в основном запуск', detail: 'Вызов слишком короткий для Event' },
      gpuAlone: { headline: '{events} — в основном запуск', detail: 'Сам GPU работал {busy}' },
      noGpuWork: { headline: '{events}, а GPU не работал', detail: 'Event замерил код на CPU' },
      inconsistent: { headline: 'Так не бывает', detail: 'Часть вызова вышла дольше целого' },
    },

    checklist: {
      title: 'Чек-лист замера',
      slowTail: 'Медиана прячет тормоза',
      eventsMislead: 'Тут врёт и Event',
      missedWork: 'Event видит один стрим',
    },

    tips: {
      warmUp: 'Прогрей GPU',
      events: 'cuda.Event + sync',
      sync: 'Sync — до и после замера',
      repeat: 'Делай много прогонов',
      median: 'Медиана, а не среднее',
      eval: 'Инференс: model.eval()',
      noGrad: 'Инференс: torch.no_grad()',
    },

    cures: {
      inference: { tip: 'eval() + no_grad()', post: '' },
      ifInference: { tip: 'Инференс: eval() + no_grad()', post: '' },
      training: { tip: 'Замеряй шаг целиком', post: 'В обучении замеряй шаг целиком, вместе с backward.' },
      forgotBoth: {
        tip: 'Забыты eval() и no_grad()',
        post: 'Режим train, autograd включён: добавь eval() и no_grad().',
      },
      forgotNoGrad: { tip: 'Забыт no_grad()', post: 'Autograd остался включён: добавь no_grad().' },
      forgotEval: { tip: 'Забыт eval()', post: 'Модель осталась в режиме обучения: вызови eval().' },
      launches: { tip: 'Попробуй CUDA graph', post: 'Поможет CUDA graph или батч побольше.' },
      hostWork: { tip: 'Готовь данные заранее', post: 'Готовь данные заранее, пока GPU считает.' },
      hiddenSync: { tip: 'Вынеси sync из вызова', post: 'Вынеси sync из вызова.' },
      gradScaler: {
        tip: 'Оптимизатор с fused=True',
        post: 'Sync делает GradScaler: поможет оптимизатор с fused=True или bf16.',
      },
      pageableCopy: {
        tip: 'Копируй через pinned-память',
        post: 'Возьми pinned-память и non_blocking=True, а перед чтением сделай sync.',
      },
      copy: { tip: 'Держи данные на GPU', post: 'Держи данные на GPU или копируй, пока он считает.' },
      missedWork: { tip: 'Дождись всех стримов', post: 'Перед end.record() нужен wait_stream().' },
      noGpuWork: { tip: 'Перенеси модель на GPU', post: 'Сделай model.cuda() и x = x.cuda().' },
      tooShort: { tip: 'Замеряй пачку в CUDA graph', post: 'Замеряй пачку вызовов в CUDA graph.' },
      slowTail: {
        tip: 'Найди, что тормозит',
        post: 'Часть прогонов тормозит, и среднее — {mean}: ищи причину.',
      },
      launchBlocking: { tip: 'Выключи CUDA_LAUNCH_BLOCKING', post: 'Выключи его и повтори замер.' },
      fullQueue: { tip: 'Объедини мелкие ядра', post: 'Объедини ядра или замеряй кусок поменьше.' },
      sharedGpu: { tip: 'Освободи GPU', post: 'Освободи GPU и повтори замер.' },
      profiled: { tip: 'Замеряй без профайлера', post: 'Повтори замер без профайлера.' },
      badOutput: { tip: 'Сначала проверь результат', post: 'Проверь результат, прежде чем верить времени.' },
      inconsistent: { tip: 'Повтори замер', post: 'Повтори замер.' },
    },

    post: {
      whyEvents: 'Таймер с sync учёл бы и сам sync, а cuda.Event ставит метки прямо на GPU: {events}.',
      whyEventsIdle:
        'Таймер с sync учёл бы и сам sync, а cuda.Event ставит метки прямо на GPU: {events} вместе с простоем.',
      eventsMislead:
        'Обычно cuda.Event точнее таймера с sync, ведь метки ставит сам GPU, но тут врёт и он: {events}.',
    },

    comparison: {
      topic: 'До и после',
      gpuTopic: '{gpu} против {versusGpu}',

      outcomes: {
        faster: {
          lead: 'Стало быстрее',
          punch: '{change}',
          headline: 'Быстрее {change}',
          detail: '{after} вместо {before}',
          post: 'Было {before}, стало {after}: быстрее {change}.',
        },
        slower: {
          lead: 'Стало медленнее',
          punch: '{change}',
          headline: 'Медленнее {change}',
          detail: '{after} вместо {before}',
          post: 'Было {before}, стало {after}: медленнее {change}.',
        },
        gpuFaster: {
          lead: 'На {versusGpu} быстрее',
          punch: '{change}',
          headline: 'Быстрее {change}',
          detail: '{after} против {before}',
          post: 'На {versusGpu} этот вызов {change} быстрее, чем на {gpu}.',
        },
        gpuSlower: {
          lead: 'На {versusGpu} медленнее',
          punch: '{change}',
          headline: 'Медленнее {change}',
          detail: '{after} против {before}',
          post: 'На {versusGpu} этот вызов {change} медленнее, чем на {gpu}.',
        },
        seemsFaster: {
          lead: 'Вроде бы быстрее',
          punch: '{change}',
          headline: 'Вроде бы быстрее {change}',
          detail: 'Но учти: {caveat}',
          post: 'Вышло {after} против {before} — вроде бы быстрее {change}. Но учти: {caveat}.',
        },
        seemsSlower: {
          lead: 'Вроде бы медленнее',
          punch: '{change}',
          headline: 'Вроде бы медленнее {change}',
          detail: 'Но учти: {caveat}',
          post: 'Вышло {after} против {before} — вроде бы медленнее {change}. Но учти: {caveat}.',
        },
        same: {
          lead: 'Что быстрее?',
          punch: 'Ничья',
          headline: 'Разницы не нашлось',
          detail: '{before} и {after}',
          post: 'Разницы не нашлось: {before} и {after}.',
        },
        unclear: {
          lead: 'Что быстрее?',
          punch: 'Пока неясно',
          headline: 'Делать вывод рано',
          detail: '{before} и {after}',
          post: 'Вышло {before} и {after}, но делать вывод рано.',
        },
        hostBound: {
          lead: 'Оба GPU',
          punch: 'упёрлись в CPU',
          headline: 'Темп задаёт CPU',
          detail: 'Сравнить GPU так не выйдет',
          post: 'На обоих GPU темп этого вызова задаёт CPU, так что сравнить сами GPU не выйдет.',
        },
        unlike: {
          lead: 'Это разная работа:',
          punch: 'не сравнить',
          headline: 'Это разная работа',
          detail: 'Задачи или условия не совпадают',
          post: 'Задачи или условия не совпадают, поэтому {before} и {after} сравнивать нельзя.',
        },
        outputDiffers: {
          lead: 'Дело не во времени:',
          punch: 'результат другой',
          headline: 'Результат изменился',
          detail: 'Сначала сверь результаты',
          post: 'Вышло {before} и {after}, но результаты не совпали: сначала разберись с ними.',
        },
        noRatio: {
          lead: 'Эти замеры',
          punch: 'не сравнить',
          headline: 'Сравнить нельзя',
          detail: 'В замере ошибка: повтори его',
          post: 'В замере ошибка, и сравнивать его не с чем. Повтори замер.',
        },
      },

      before: {
        title: 'Было: как шёл вызов',
        gpuTitle: 'Вызов на {gpu}',
        headline: '{before} на вызов',
        busy: 'Всё это время GPU занят',
      },
      after: { title: 'Стало: сравним вызовы', gpuTitle: 'А теперь на {versusGpu}' },

      reasons: {
        launches: {
          detail: 'Запусков: {now} вместо {was}',
          post: 'Всё дело в числе запусков: {now} вместо {was}.',
        },
        idle: {
          detail: 'GPU простаивает {now} вместо {was}',
          post: 'Дело в паузах: GPU простаивает {now} времени вместо {was}.',
        },
        work: {
          detail: 'Работа GPU: {now} вместо {was}',
          post: 'Дело в работе самого GPU: {now} вместо {was}.',
        },
      },

      noise: {
        title: 'Может, это шум?',
        beyondInterval: {
          headline: 'Нет, это не шум',
          detail: '99%-й интервал: {interval}',
          post: 'Это не шум: прогоны шли парами, и отношение в паре — {interval} (99%-й интервал).',
        },
        beyondSpread: {
          headline: 'Нет, это не шум',
          detail: 'Разница больше разброса прогонов',
          post: 'Разница больше разброса прогонов.',
        },
        beyondInDoubt: {
          headline: 'Не шум, но с оговоркой',
          detail: 'Учти: {caveat}',
          post: 'Разница больше шума.',
        },
        withinInterval: {
          headline: 'Шум или пустяк',
          detail: '99%-й интервал: {interval}',
          post: 'Прогоны шли парами, и отношение в паре — {interval} (99%-й интервал).',
        },
        withinSpread: {
          headline: 'Шум или пустяк',
          detail: 'По прогонам их не различить',
          post: 'Если разница и есть, она тонет в разбросе или меньше 1%.',
        },
        recordedApart: {
          headline: 'Вполне возможно',
          detail: 'В разных процессах время гуляет',
          post: 'Замеры шли в разных процессах, а между ними время гуляет само.',
        },
        fewRuns: {
          headline: 'Вполне возможно',
          detail: 'Прогонов слишком мало',
          post: 'Прогонов слишком мало, чтобы отличить разницу от шума.',
        },
        notComparable: { headline: 'Прогоны тут не помогут', detail: 'Эти замеры несравнимы', post: '' },
      },

      changes: {
        title: 'Что изменилось',
        neutralTitle: 'Что ещё видно',
        launches: {
          name: 'Запуски',
          less: 'Запусков меньше',
          same: 'Запусков столько же',
          more: 'Запусков больше',
        },
        idle: {
          name: 'Доля простоя',
          less: 'Простоя меньше',
          same: 'Простоя столько же',
          more: 'Простоя больше',
        },
        work: {
          name: 'Работа GPU',
          less: 'GPU считает быстрее',
          same: 'Работы GPU столько же',
          more: 'GPU считает дольше',
        },
        memory: { name: 'Память', less: 'Памяти меньше', same: 'Памяти столько же', more: 'Памяти больше' },
        kernels: { name: 'Ядра', less: 'Ядер меньше', same: 'Ядер столько же', more: 'Ядер больше' },
        cpu: {
          name: 'Время CPU',
          less: 'CPU занят меньше',
          same: 'CPU занят так же',
          more: 'CPU занят дольше',
        },
        tail: { name: 'Хвост, p95', less: 'p95 ниже', same: 'p95 почти тот же', more: 'p95 выше' },
        output: {
          same: 'Результат тот же',
          close: 'Результат почти тот же',
          differs: 'Результат другой',
          bitsDiffer: 'Биты результата другие',
        },
      },
    },
  },

  labels: {
    cpu: 'CPU',
    gpu: 'GPU',
    stream: 'стрим',
    launches: (count) => (count > 1 ? 'запуски' : 'запуск'),
    busy: 'занят вызовом',
    hostWork: 'занят своим кодом',
    hostWorkShort: 'свой код',
    waitsIn: (call) => `ждёт в ${call}`,
    waitsForGpu: 'ждёт GPU',
    waits: 'ждёт',
    waitsForStream: 'ждёт другой стрим',
    free: 'уже свободен',
    launchedAndFree: '← запустил и свободен',
    freeShort: 'свободен',
    idle: 'простаивает',
    emptyStream: 'пусто, а Event смотрит сюда',
    queue: 'очередь',
    kernel: 'ядро',
    copy: 'копирование',
    running: 'ещё работает →',
    timerSaw: '← таймер увидел',
    work: (time) => `работа: ${time}`,
    workSomewhere: (time) => `где-то здесь работа: ${time}`,
    medianIs: (time) => `медиана ${time}`,
    syncAt: (site) => `sync: ${site}`,
    wholeCall: (time) => `весь вызов: ${time}`,
    byEvents: (time) => `по Event: ${time}`,
    diagram: 'схема, не в масштабе',
    underProfiler: 'один вызов, снят под профайлером',
    lanesUnderProfiler: 'дорожки сняты под профайлером',
    done: '← уже готово',
    beyond: (count) => `ещё ${count} за краем →`,
    mebibytes: 'МиБ',
    noTimeline: 'без таймлайна: только итоги',
  },

  readings: {
    timerNoSync: 'Таймер без sync',
    timerSynced: 'Таймер с sync',
    actualTime: 'На самом деле',
    startToEnd: 'По cuda.Event',
    wholeCall: 'Весь вызов',
    gpuWorks: 'GPU работает',
    cpuWorks: 'CPU работает',
    cpuWaits: 'CPU ждёт',
    median: 'Медиана',
    mean: 'Среднее',
    before: 'Было',
    after: 'Стало',
  },

  evidence: {
    firstCall: '1-й вызов',
    later: 'потом',
    warmUp: 'прогрев',
    timer: 'без sync',
    events: 'Event',
    synced: 'с sync',
    call: 'вызов',
    gpuAlone: 'сам GPU',
    hostWork: 'код на CPU',
    wait: 'CPU ждёт',
    copy: 'копия',
    median: 'медиана',
    mean: 'среднее',
    range: 'разброс прогонов',
    autograd: 'autograd',
    mode: 'режим',
    on: 'включён',
    off: 'выключен',
    kernels: 'ядер',
    outputGap: 'расхождение',
    others: 'чужих процессов',
  },

  comments: {
    stillRunning: 'GPU ещё считает!',
    stillCopying: 'GPU ещё копирует!',
    drain: 'ждём прошлые задачи',
    wait: 'ждём GPU',
    warmUp: 'прогрев',
    yourStream: 'твой стрим',
  },

  caveats: {
    driver: 'CUDA Driver API',
    coldCache: 'холодный кэш',
    profiled: 'под профайлером',
    afterProfiler: 'после профайлера',
    sharedGpu: 'GPU общий',
    launchBlocking: 'блокирующий запуск',
    outputDiffers: 'результат не совпал',
    notFinite: 'NaN или inf',
    autogradOn: 'autograd включён',
    powerLimit: 'лимит мощности',
    overheated: 'перегрев',
    throttled: 'частота снижена',
    unlike: 'работа разная',
    bitsDiffer: 'биты результата другие',
    unverified: 'задачи могут отличаться',
    wallClock: 'время по таймеру',
    slowTail: 'есть медленный хвост',
    noGpuWork: 'есть замер без GPU',
    fewSamples: 'прогонов мало',
    drift: 'время дрейфует',
    noisy: 'большой разброс',
  },
};
