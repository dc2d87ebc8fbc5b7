// The Russian texts of the series film: its cover, its acts and its post.
import type { series as english } from '../en/series';

export const series: typeof english = {
  ranking: {
    topic: '{workload}: сравниваем {count}',
    shortTopic: 'Сравниваем {count}',
    title: 'Кто быстрее?',
    level: 'вровень с предыдущим',
    behind: 'медленнее {change}',
    outcomes: {
      won: {
        lead: 'Быстрее всех —',
        punch: '{best}',
        headline: 'Побеждает {best}',
        detail: '{after} против {before} у худшего',
        post: 'Быстрее всех — {best}: {after}. Медленнее всех — {worst}: {before}.',
      },
      shared: {
        lead: 'Первое место делят',
        punch: '{best}',
        headline: 'Лидеры идут вровень',
        detail: 'Разница между ними тонет в шуме',
        post: 'Первое место делят {best}: разница тонет в шуме. Медленнее всех — {worst}: {before}.',
      },
      tie: {
        lead: 'Кто быстрее?',
        punch: 'Лидера нет',
        headline: 'Явного лидера нет',
        detail: 'Разница может быть шумом',
        post: 'Явного лидера нет: разница между {after} и {before} может быть шумом.',
      },
      unpaired: {
        lead: 'Замеры сняты порознь:',
        punch: 'лидера нет',
        headline: 'От {after} до {before}',
        detail: 'Первый взят из другого сравнения',
        post: 'Вышло от {after} до {before}. Первый замер взят из другого сравнения, так что лидера нет.',
      },
      unlike: {
        lead: 'Раньше всех на финише',
        punch: '{best}',
        headline: 'От {after} до {before}',
        detail: 'Но работа у них разная',
        post: 'Вышло от {after} до {before}. Работа разная, так что это не ускорение.',
      },
    },
    endsTitle: 'Самый долгий и самый быстрый',
    unlikeEnds: { headline: '{after} против {before}', detail: 'Это не ускорение: работа разная' },
  },

  curve: {
    topics: { throughput: 'Какой {size} выбрать', time: 'Как время зависит от размера' },
    titles: { throughput: 'Примеров в секунду', time: 'Время одного вызова' },
    shapes: {
      grows: {
        lead: 'Примеров в секунду —',
        punch: '{change} больше',
        headline: 'И это ещё не потолок',
        post: 'Берём {size} {largest} вместо {smallest} — и примеров в секунду {change} больше. Потолка пока не видно.',
      },
      levelsOff: {
        lead: 'Растить {size} стоит',
        punch: 'до {turn}',
        headline: 'После {turn} — от силы +{share}',
        post: 'Берём {size} {largest} вместо {smallest} — и примеров в секунду {change} больше. Но хватит и {turn}: дальше прибавка от силы {share}.',
      },
      flat: {
        lead: 'Взять {size} побольше?',
        punch: 'От силы +{share}',
        headline: 'Прибавка — от силы {share}',
        post: 'Растим {size} с {smallest} до {largest}, а примеров в секунду прибавляется от силы на {share}.',
      },
      falls: {
        lead: 'Больше {turn} —',
        punch: 'только хуже',
        headline: 'Лучше всего — {size} {turn}',
        post: 'Лучше всего — {size} {turn}: примеров в секунду {change} больше, чем при {largest}.',
      },
      timeGrows: {
        lead: 'Растим {size} {growth} —',
        punch: 'дольше {change}',
        headline: 'От {before} до {after}',
        post: 'Растим {size} с {smallest} до {largest}, и время растёт с {before} до {after}.',
      },
      timeHolds: {
        lead: 'Растим {size} {growth} —',
        punch: 'почти даром',
        headline: 'До {turn} — от силы +{share} времени',
        post: 'Пока {size} не больше {turn}, время растёт от силы на {share}. При {largest} — уже {after} вместо {before}.',
      },
      timeFlat: {
        lead: 'Растим {size} {growth} —',
        punch: 'почти даром',
        headline: 'Время растёт от силы на {share}',
        post: 'Растим {size} с {smallest} до {largest}, а время растёт от силы на {share}: {before} и {after}.',
      },
      timeVaries: {
        lead: 'Больше — не значит',
        punch: 'дольше',
        headline: 'Дольше всего — {size} {turn}',
        post: 'Дольше всего считается {size} {turn}, а не {largest}.',
      },
    },
    paces: {
      takeover: {
        detail: 'Начиная с {takeover} темп задаёт GPU',
        post: 'Пока {size} меньше {takeover}, GPU ждёт CPU, а дальше задаёт темп сам.',
      },
      cpu: { detail: 'Темп везде задаёт CPU', post: 'Темп везде задаёт CPU, а GPU его ждёт.' },
      gpu: { detail: 'Темп везде задаёт GPU', post: 'Темп везде задаёт GPU.' },
      mixed: { detail: 'Местами GPU ждёт CPU', post: 'Местами GPU ждёт CPU.' },
      unknown: { detail: 'Каждая точка — медиана', post: '' },
    },
    ends: {
      title: '{smallest} и {largest} в одном масштабе',
      longer: 'Вызов дольше {change}',
      noLonger: 'Вызов не стал дольше',
      unclear: 'Вызов: {before} и {after}',
      detail: 'А {size} больше {growth}',
    },
  },
};
