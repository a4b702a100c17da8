#pragma once

#include <cstddef>

#include "apps/common/stopwatch.hpp"

namespace haar::apps {

/// A line on standard error, if that is a terminal, with the time left of a run that takes a while.
class Progress {
 public:
  Progress(std::size_t total, bool wanted);
  ~Progress() { hide(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Makes room for other output.
  void hide();
  /// Counts one more file as done.
  void advance();

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool enabled_;
  bool shown_ = false;
  Stopwatch run_;
  Stopwatch since_shown_;
};

}  // namespace haar::apps
