// The Russian texts of the explainer film: its cover, its four acts and its post.
import type { explainer as english } from '../en/explainer';

export const explainer: typeof english = {
  topic: 'Как замерить время на GPU',

  cover: {
    timerLies: { lead: 'Твой таймер врёт', punch: '{factor}' },
    timerAgrees: { lead: 'Таймер не соврал?', punch: 'Только здесь' },
    timerDiffers: { lead: 'Таймер без sync', punch: 'ненадёжен' },
    gpuIdle: { lead: 'GPU простаивает', punch: '{idle} времени' },
    hiddenSync: { lead: 'В твоём коде', punch: 'спрятан sync' },
    blockingCopy: { lead: 'Твой CPU застрял', punch: 'на копировании' },
    missedWork: { lead: 'Даже cuda.Event', punch: 'видит не всё' },
    noGpuWork: { lead: 'Твоя модель', punch: 'не на GPU' },
    tooShort: { lead: 'Ты замерил', punch: 'лишь запуск' },
    slowTail: { lead: 'Медиана прячет', punch: 'тормоза' },
    inconsistent: { lead: 'Часы в этом замере', punch: 'расходятся' },
  },

  call: {
    title: 'Что делает вызов',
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
      detail: '{kernels}: CPU не успевает',
      post: 'Вызов запускает {kernels}, CPU не успевает, и GPU простаивает {idle} времени.',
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
    cheapSync: {
      headline: 'В вызове спрятан sync',
      detail: 'Без него выиграешь максимум {saving}',
      post: 'В вызове спрятан sync, но GPU не простаивает: без него выиграешь максимум {saving}.',
    },
    waits: {
      headline: 'GPU простаивает {idle} времени',
      detail: 'CPU то и дело ждёт результата',
      post: 'CPU то и дело ждёт результата, и GPU простаивает {idle} времени.',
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
    lead: 'Таймер остановлен рано',
    tooLow: {
      headline: 'Время занижено {factor}',
      detail: '{timer} вместо {total}',
      post: 'Таймер без sync врёт {factor}: {timer} вместо {total}.',
    },
    agrees: {
      headline: 'Совпало: {held}',
      detail: 'С другим кодом может не совпасть',
      post: 'Таймер без sync не соврал ({timer}) лишь потому, что {held}.',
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
    lead: { headline: 'Event идёт в ту же очередь', detail: 'end ждёт конца работы' },
    work: { headline: 'Время засекает сам GPU', detail: 'От start до end: {events}' },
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
    bothTitle: 'Что видит каждый замер',
    gap: 'Разница — {factor}',
    timer: 'time.time() без sync',
    slowTail: 'Медиана прячет тормоза',
    shortWarmUp: 'Прогревай дольше',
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

  post: {
    whyEvents:
      'Метки cuda.Event стоят в той же очереди, а время засекает сам GPU: {events}. Таймер с synchronize() покажет почти то же.',
    whyEventsIdle:
      'cuda.Event ставит метки прямо на GPU: {events} с простоем. Таймер с synchronize() покажет почти то же.',
    whyEventsShort: 'Таймер с sync учёл бы и сам sync, а cuda.Event ставит метки прямо на GPU: {events}.',
    snippet: '{snippet}',
    eventsMislead:
      'Обычно cuda.Event точнее таймера с sync, ведь метки ставит сам GPU, но тут врёт и он: {events}.',
  },
};
