// Which of Highway's instruction sets the kernels are compiled for. Include it before the rest of Highway.
#pragma once

#include <hwy/base.h>  // For its version. It chooses no targets.

// The kernels need vectors of 128 bits at least, so the last resort is Highway's emulation. The GCC bug
// for which Highway avoids that needs strict aliasing, which the build turns off.
#define HWY_BROKEN_EMU128 0

// This release of Highway asks for AVX-512 by a name that Clang 22 no longer knows.
#if defined(__clang__) && HWY_MAJOR == 1 && HWY_MINOR == 3
#define HAAR_UNBUILDABLE_TARGETS HWY_AVX3
#else
#define HAAR_UNBUILDABLE_TARGETS 0
#endif

#if !defined(__x86_64__) && !(defined(_M_X64) && !defined(_M_ARM64EC))
// Every aarch64 processor has NEON. Vectors of unknown size, as SVE's, cannot be members of a class.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#elifdef HAARDETECT_SANITIZED
// Instrumented code compiles slowly, so only AVX-512 and AVX2 are kept. With AVX2 as the build's baseline
// there, no narrower target is compiled.
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3 | HAAR_UNBUILDABLE_TARGETS)
#else
// The later kinds of AVX-512, which have the lower bits, and SSE4 add too little to repay compiling them.
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | HAAR_UNBUILDABLE_TARGETS)
#endif
