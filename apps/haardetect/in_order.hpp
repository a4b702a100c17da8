#pragma once

#include <cstddef>
#include <functional>

namespace haar::apps {

/// What is left to do for an item once those before it are done.
using Report = std::function<void()>;

/// Runs `work` for items 0 to `count` - 1 on `threads` threads, and their reports one by one, in order.
/// Stops at the first exception, and when interrupted.
void work_in_order(std::size_t count, int threads, const std::function<Report(std::size_t)>& work);

}  // namespace haar::apps
