// The built-in kernels in PTX, NVIDIA's assembly language. The driver compiles it, so no CUDA toolkit is needed.

/** The version is old on purpose: any driver since 2016 compiles it, for any card since Maxwell. */
const HEADER = `
.version 5.0
.target sm_50
.address_size 64
`;

/** Computes C = A B for square row-major fp32 matrices, with one thread for each element of C. */
export const MATMUL_PTX = `${HEADER}
.visible .entry matmul(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 size)
{
  .reg .pred %outside, %more;
  .reg .u32 %n, %row, %column, %block, %width, %thread, %rowStart, %left;
  .reg .u64 %a, %b, %c, %size, %stride;
  .reg .f32 %x, %y, %sum;

  ld.param.u64 %size, [size];
  cvt.u32.u64 %n, %size;
  mov.u32 %block, %ctaid.x;
  mov.u32 %width, %ntid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %column, %block, %width, %thread;
  mov.u32 %block, %ctaid.y;
  mov.u32 %width, %ntid.y;
  mov.u32 %thread, %tid.y;
  mad.lo.u32 %row, %block, %width, %thread;
  setp.ge.u32 %outside, %column, %n;
  setp.ge.or.u32 %outside, %row, %n, %outside;
  @%outside ret;

  ld.param.u64 %a, [a];
  ld.param.u64 %b, [b];
  ld.param.u64 %c, [c];
  cvta.to.global.u64 %a, %a;
  cvta.to.global.u64 %b, %b;
  cvta.to.global.u64 %c, %c;
  mul.lo.u32 %rowStart, %row, %n;
  mad.wide.u32 %a, %rowStart, 4, %a;
  mad.wide.u32 %b, %column, 4, %b;
  mad.wide.u32 %c, %rowStart, 4, %c;
  mad.wide.u32 %c, %column, 4, %c;
  mul.wide.u32 %stride, %n, 4;

  mov.f32 %sum, 0f00000000;
  mov.u32 %left, %n;
NEXT_TERM:
  ld.global.f32 %x, [%a];
  ld.global.f32 %y, [%b];
  fma.rn.f32 %sum, %x, %y, %sum;
  add.u64 %a, %a, 4;
  add.u64 %b, %b, %stride;
  sub.u32 %left, %left, 1;
  setp.ne.u32 %more, %left, 0;
  @%more bra NEXT_TERM;

  st.global.f32 [%c], %sum;
  ret;
}
`;

/** Keeps one thread busy for a number of nanoseconds on the GPU's own timer. */
export const SPIN_PTX = `${HEADER}
.visible .entry spin(.param .u64 nanoseconds)
{
  .reg .pred %more;
  .reg .u64 %length, %now, %end;

  mov.u64 %now, %globaltimer;
  ld.param.u64 %length, [nanoseconds];
  add.u64 %end, %now, %length;
AGAIN:
  mov.u64 %now, %globaltimer;
  setp.lt.u64 %more, %now, %end;
  @%more bra AGAIN;
  ret;
}
`;
