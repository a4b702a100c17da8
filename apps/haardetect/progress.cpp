#include "apps/haardetect/progress.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <format>
#include <utility>

namespace haar::apps {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";
constexpr double kFirstShownAfter = 0.5;
constexpr double kRefreshEvery = 0.1;

}  // namespace

Progress::Progress(std::size_t total, bool wanted)
    : total_(total), enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

void Progress::hide() {
  if (std::exchange(shown_, false)) std::fputs(kEraseLine, stderr);
}

void Progress::advance() {
  ++done_;
  if (!enabled_ || run_.seconds() < kFirstShownAfter) return;
  if (shown_ && since_shown_.seconds() < kRefreshEvery) return;
  const double rate = static_cast<double>(done_) / run_.seconds();
  const long left = std::lround(static_cast<double>(total_ - done_) / rate);
  const std::string line = std::format("{}{} of {} files, {:.1f} a second, {}:{:02} left", kEraseLine, done_,
                                       total_, rate, left / 60, left % 60);
  std::fputs(line.c_str(), stderr);
  shown_ = true;
  since_shown_.lap();
}

}  // namespace haar::apps
