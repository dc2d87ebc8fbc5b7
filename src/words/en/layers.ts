export const layers = {
  title: 'Which layer costs the most',
  labels: {
    inDiagram: 'in the diagram',
    byTime: 'GPU time',
    rest: 'all the rest',
    block: 'block',
    itself: 'rest of {value}',
  },
  lone: {
    headline: 'One layer takes {share}',
    detail: '{top} outweighs {second}',
    post: 'In a diagram all layers look alike, but {top} alone takes {share} of the GPU’s time. That is more than {second} together: {secondShare}.',
  },
  plain: {
    headline: '{top}: {share} of the time',
    detail: 'Next is {second}: {secondShare}',
    post: 'Of the layers, {top} costs the most: {share} of the GPU’s time. Next is {second}: {secondShare}.',
  },
};
