// Starts libvips, and gets a true message out of it.
#pragma once

#include <functional>

namespace haar::apps {

/// Call it before any thread starts. Each libvips operation will use `threads` threads.
void start_libvips(int threads);

/// Whether this libvips has an operation, after loading the `module` that may hold it, if one is named.
/// A module waits until it is needed, since it takes longer to load than a photo does to decode.
bool has_operation(const char* operation, const char* module);

/// Runs `work`, and turns a libvips error into a `Failure`. Work that fails is run a second time.
void with_libvips(const std::function<void()>& work);

}  // namespace haar::apps
