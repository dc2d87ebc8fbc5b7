import type { layers as english } from '../en/layers';

export const layers: typeof english = {
  title: 'Какой слой дороже всех',
  labels: {
    inDiagram: 'на схеме',
    byTime: 'время GPU',
    rest: 'остальное',
    block: 'блок',
    itself: '{value}: прочее',
  },
  lone: {
    headline: 'Один слой — {share} времени',
    detail: '{top} дороже, чем {second}',
    post: 'На схеме все слои одинаковые, а на деле один {top} съедает {share} времени GPU. Это больше, чем {second} вместе: у них {secondShare}.',
  },
  plain: {
    headline: '{top} — {share} времени',
    detail: 'Следом идёт {second}: {secondShare}',
    post: 'Из слоёв дороже всех {top}: {share} времени GPU. Следом идёт {second}: {secondShare}.',
  },
};
