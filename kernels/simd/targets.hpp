// Which of Highway's instruction sets the kernels are compiled for. Include it before Highway.
#pragma once

// The kernels need vectors of 128 bits at least, so the last resort is Highway's emulation. The GCC bug
// for which Highway avoids that needs strict aliasing, which the build turns off.
#define HWY_BROKEN_EMU128 0

// Vectors of unknown size cannot be members, and those processors have NEON too. The later kinds of
// AVX-512 add nothing that the kernels use.
#define HAAR_UNUSED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | (HWY_AVX3 - 1))

// Instrumented code is slow to compile, and the emulation has the same accesses as any 128-bit target.
#ifdef HAARDETECT_SANITIZED
#define HWY_DISABLED_TARGETS (HAAR_UNUSED_TARGETS | HWY_SSSE3 | HWY_SSE4 | HWY_AVX2)
#else
#define HWY_DISABLED_TARGETS HAAR_UNUSED_TARGETS
#endif
