// MathJax's files come without types. They export nothing, and register themselves in its global.
declare module 'mathjax/*';
declare module '@mathjax/*';
