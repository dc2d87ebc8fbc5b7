// The Russian texts of the act "layers", which shows the time of each layer of a model.
import type { layers as english } from '../en/layers';

export const layers: typeof english = {
  labels: {
    inDiagram: 'на схеме',
    byTime: 'время GPU',
    rest: 'остальное',
    block: 'блок',
    itself: '{value}: прочее',
  },
  lone: {
    title: 'Дороже всех — {top}',
    headline: 'Один слой — {share} времени',
    detail: 'Даже у {second} меньше',
    post: 'Один только {top} съедает {share} времени GPU. Даже у {second} меньше: {secondShare}.',
  },
  plain: {
    title: 'Какой слой дороже всех',
    headline: '{top} — {share} времени',
    detail: 'Следом идёт {second}: {secondShare}',
    post: 'Из слоёв дороже всех {top}: {share} времени GPU. Следом идёт {second}: {secondShare}.',
  },
};
