// The English texts of the act "limit", which shows how near the work comes to the GPU's limit.
export const limit = {
  titles: {
    near: 'The card is at its limit',
    far: 'Busy, but far from fast',
    between: 'How close to the roof',
  },
  labels: {
    memory: 'memory limit',
    compute: 'compute limit{value}',
    card: 'the card’s limit',
    bandwidth: '{value} TB/s',
    intensity: 'operations per byte →',
    ofTime: '{value} of the time',
    ofLimit: '{value} peak',
    wholeCall: 'in all: {value} of the limit',
    slower: 'slower',
  },
  onePatch: 'Its filter is as large as its input',
  healthy: {
    title: 'Nothing is plainly wasted',
    headline: 'In all, {reached} of the limit',
    detail: 'This {top} alone reaches {limit}',
  },
  beside: {
    headline: '{top}: {limit} of the limit',
    detail: 'The {second} beside it reaches {secondShare}',
    post: '{top} takes {share} of the GPU’s time, and runs at {limit} of the card’s limit. The card is not to blame: the {second} beside it reaches {secondShare}.',
  },
  below: {
    headline: 'This {top}: {limit} of the limit',
    detail: 'The card’s roof is {change} higher',
    post: 'This {top} takes {share} of the GPU’s time, and runs at {limit} of the card’s limit. Its memory and its arithmetic allow up to {change} the speed.',
  },
  partly: {
    headline: 'This {top}: {limit} of the limit',
    detail: 'The whole {call} reaches {secondShare}',
    post: 'The costliest {top} runs at {limit} of the card’s limit, and takes {share} of the GPU’s time. The whole {call} reaches {secondShare} of the limit.',
  },
  compute: {
    headline: 'This {top}: {limit} of the limit',
    detail: 'To go faster, compute less',
    post: 'The costliest {top} runs at {limit} of the card’s limit of arithmetic. To gain much, it must compute less, or in shorter numbers.',
  },
  lowRoof: {
    headline: 'This {top} is at its roof: {limit}',
    detail: 'In fp16 that roof is {change} higher',
    post: 'The costliest {top} runs at {limit} of the card’s limit for its type of number. In fp16 that limit is {change} higher.',
  },
  memory: {
    headline: 'This {top} is bound by memory',
    detail: 'Data flows at {limit} of the limit',
    post: 'The costliest {top} computes little for each byte, so memory sets its pace, at {limit} of the limit. To gain much, it must move fewer bytes, or do more work with each.',
  },
};
