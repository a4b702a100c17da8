// After a window that the first stage rejects, OpenCV does not look at the next one in the row. So a
// window is skipped exactly when the run of first-stage rejects to its left has odd length, which bit
// arithmetic finds for many windows at once.
#pragma once

#include "kernels/types.hpp"

namespace haar::kernels {

// `rejected` has a bit for each of some consecutive windows, leftmost lowest, judged as if none were
// skipped. Returns those of the others that are skipped. `skip_next` carries over from word to word.
template <class Word>
HAAR_HOST_DEVICE Word skipped_windows(Word rejected, bool& skip_next) {
  constexpr Word kEvenBits = ~Word{0} / 3;
  const Word skipped_first = skip_next ? 1 : 0;
  const Word runs = rejected & ~skipped_first;  // A skipped window starts no run.
  const Word run_starts = runs & ~(runs << 1);
  // Adding a run's first bit carries to the window after the run.
  const Word after_even_start = runs + (run_starts & kEvenBits);
  const Word after_odd_start = runs + (run_starts & ~kEvenBits);
  skip_next = after_odd_start < runs;
  return ((after_even_start & ~kEvenBits) | (after_odd_start & kEvenBits) | skipped_first) & ~rejected;
}

}  // namespace haar::kernels
