// The Russian texts of the comparison film: its cover, its acts and its post.
import type { comparison as english } from '../en/comparison';

export const comparison: typeof english = {
  topic: '{workload}: до и после',
  shortTopic: 'До и после',
  gainTopic: '{workload}: как ускорить',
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
    unpaired: {
      lead: 'Эти замеры —',
      punch: 'не пара',
      headline: 'Эти замеры — не пара',
      detail: 'Один взят из другого сравнения',
      post: 'Один из замеров взят из другого сравнения, поэтому {before} и {after} сравнивать нельзя.',
    },
    outputDiffers: {
      lead: 'Дело не во времени:',
      punch: '{mismatch}',
      headline: 'Результат изменился',
      detail: 'Учти: {mismatch}',
      post: 'Вышло {before} и {after}, но {mismatch}: сначала разберись с этим.',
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
  after: { title: 'Стало: в том же масштабе', gpuTitle: 'А теперь на {versusGpu}' },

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
      post: 'Это не шум: прогоны шли парами, {speedup} (99%-й интервал).',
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
      post: 'Прогоны шли парами, отношение времён — {interval} (99%-й интервал).',
    },
    withinSpread: {
      headline: 'Шум или пустяк',
      detail: 'По прогонам их не различить',
      post: 'Если разница и есть, она тонет в разбросе или слишком мала.',
    },
    recordedApart: {
      headline: 'Вполне возможно',
      detail: 'В разных процессах время гуляет',
      post: 'Замеры шли в разных процессах, а между ними время гуляет само.',
    },
    wideSpread: {
      headline: 'Вполне возможно',
      detail: 'Разброс прогонов слишком велик',
      post: 'Разброс прогонов слишком велик, чтобы судить.',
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
      same: 'GPU работает почти столько же',
      more: 'GPU считает дольше',
    },
    memory: {
      name: 'Память на вызов',
      less: 'Вызов берёт меньше памяти',
      same: 'Памяти на вызов столько же',
      more: 'Вызов берёт больше памяти',
    },
    kernels: {
      name: 'Кернелы',
      less: 'Кернелов меньше',
      same: 'Кернелов столько же',
      more: 'Кернелов больше',
    },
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
      differs: 'Ответ не совпал',
      bitsDiffer: 'Биты результата другие',
    },
  },
};
