// The English texts of the series film: its cover, its acts and its post.
export const series = {
  ranking: {
    topic: '{workload}: {count} compared',
    shortTopic: '{count} compared',
    title: 'Which is the fastest?',
    level: 'level with the one above',
    behind: '{change} slower',
    outcomes: {
      won: {
        lead: 'The fastest is',
        punch: '{best}',
        headline: '{best} wins',
        detail: '{after} against {before} for the slowest',
        post: 'The fastest is {best}: {after}. The slowest is {worst}: {before}.',
      },
      shared: {
        lead: 'Level at the top:',
        punch: '{best}',
        headline: 'First place is shared',
        detail: 'Noise cannot part the leaders',
        post: 'Noise cannot part {best}, the fastest. The slowest is {worst}: {before}.',
      },
      tie: {
        lead: 'Which is the fastest?',
        punch: 'No clear winner',
        headline: 'No clear winner',
        detail: 'Noise could explain the gaps',
        post: 'There is no clear winner: noise could explain the gap between {after} and {before}.',
      },
      unpaired: {
        lead: 'Measured apart:',
        punch: 'no winner',
        headline: 'From {after} to {before}',
        detail: 'The first is half of another pair',
        post: 'The times run from {after} to {before}. The shortest is half of another comparison, so there is no winner.',
      },
      unlike: {
        lead: 'Done first:',
        punch: '{best}',
        headline: 'From {after} to {before}',
        detail: 'But they do not do the same job',
        post: 'The times run from {after} to {before}. These are not the same job, so that is no speed-up.',
      },
    },
    endsTitle: 'The slowest and the fastest',
    unlikeEnds: { headline: '{after} against {before}', detail: 'Different work, so no speed-up' },
  },

  curve: {
    topics: { throughput: 'Which {size} to choose', time: 'How time follows size' },
    titles: { throughput: 'Items per second', time: 'The time of one call' },
    shapes: {
      grows: {
        lead: 'Items per second:',
        punch: '{change} more',
        headline: 'Still rising at {largest}',
        post: 'At {size} {largest} the GPU does {change} more per second than at {smallest}, and the curve has not levelled off.',
      },
      levelsOff: {
        lead: 'A larger {size} pays',
        punch: 'up to {turn}',
        headline: 'Past {turn}, +{share} at most',
        post: 'At {size} {largest} the GPU does {change} more per second than at {smallest}. Past {turn} it gains {share} at most.',
      },
      flat: {
        lead: 'A larger {size}',
        punch: 'gains {share} at most',
        headline: 'The gain is {share} at most',
        post: 'From {size} {smallest} to {largest}, the items per second grow by {share} at most.',
      },
      falls: {
        lead: 'Past {size} {turn}',
        punch: 'it gets worse',
        headline: 'The peak is at {turn}',
        post: 'The GPU does the most per second at {size} {turn}: {change} more than at {largest}.',
      },
      timeGrows: {
        lead: 'A {size} {growth} larger takes',
        punch: '{change} longer',
        headline: 'From {before} to {after}',
        post: 'From {size} {smallest} to {largest}, the time goes from {before} to {after}.',
      },
      timeHolds: {
        lead: 'A {size} {growth} larger is',
        punch: 'almost free',
        headline: 'Up to {turn}, +{share} at most',
        post: 'Up to {size} {turn} the time grows from {before} by {share} at most. At {largest} it is {after}.',
      },
      timeFlat: {
        lead: 'A {size} {growth} larger is',
        punch: 'almost free',
        headline: 'The time grows {share} at most',
        post: 'From {size} {smallest} to {largest} the time grows by {share} at most: {before} and {after}.',
      },
      timeVaries: {
        lead: 'A larger {size} can be',
        punch: 'faster',
        headline: 'The slowest is {turn}',
        post: 'The call takes longest at {size} {turn}, and not at {largest}.',
      },
    },
    paces: {
      takeover: {
        detail: 'From {takeover} on, the GPU sets the pace',
        post: 'Below {takeover} the GPU waits for the CPU; from there on it sets the pace itself.',
      },
      cpu: { detail: 'The CPU sets the pace throughout', post: 'The GPU waits for the CPU throughout.' },
      gpu: { detail: 'The GPU sets the pace throughout', post: 'The GPU sets the pace throughout.' },
      mixed: { detail: 'In places the GPU waits for the CPU', post: 'In places the GPU waits for the CPU.' },
      unknown: { detail: 'Each dot is a median', post: '' },
    },
    ends: {
      title: '{smallest} and {largest}, on one scale',
      longer: 'The call takes {change} longer',
      noLonger: 'The call takes no longer',
      unclear: 'The call: {before} and {after}',
      detail: 'The {size} is {growth} larger',
    },
  },
};
