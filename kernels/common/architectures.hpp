#pragma once

// Names an inline namespace for the architectures that this file is compiled for, as `sm_800900`.
// Without it, the linker would keep one file's kernels for all, though they suit other GPUs.

#ifdef __CUDA_ARCH_LIST__
#define CUBSCOPE_JOIN_24(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, \
                         ...)                                                                    \
  sm_##a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t##u##v##w##x
#define CUBSCOPE_JOIN_ARCHITECTURES(...) \
  CUBSCOPE_JOIN_24(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , )
#define CUBSCOPE_ARCHITECTURES CUBSCOPE_JOIN_ARCHITECTURES(__CUDA_ARCH_LIST__)
#else
#define CUBSCOPE_ARCHITECTURES sm_unknown
#endif
