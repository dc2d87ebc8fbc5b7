// The English texts of the act "layers", which shows the time of each layer of a model.
export const layers = {
  labels: {
    inDiagram: 'in the diagram',
    byTime: 'GPU time',
    rest: 'all the rest',
    block: 'block',
    itself: 'rest of {value}',
  },
  lone: {
    title: '{top} costs the most',
    headline: 'One layer takes {share}',
    detail: 'More than {second} together',
    post: '{top} alone takes {share} of the GPU’s time. That is more than {second} together: {secondShare}.',
  },
  plain: {
    title: 'Which layer costs the most',
    headline: '{top}: {share} of the time',
    detail: 'Next is {second}: {secondShare}',
    post: 'Of the layers, {top} costs the most: {share} of the GPU’s time. Next is {second}: {secondShare}.',
  },
};
