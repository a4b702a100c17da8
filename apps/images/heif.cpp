#include "apps/images/heif.hpp"

#include <glib.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

namespace haar::apps {

std::optional<std::string_view> heif_advice(std::string_view message) {
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return message.contains(phrase); });
  };
  if (says({"Metadata not correctly assigned", "Too many auxiliary image references"})) {
    return "this HEIC file has the layout of iOS 18, which needs libheif 1.18 or later; update libheif, or "
           "export the photo as JPEG";
  }
  if (says({"Unsupported codec", "No decoding plugin", "compression format has not been built in"})) {
    return "libheif has no decoder for this file; install libheif-plugin-libde265 for HEIC, or "
           "libheif-plugin-dav1d for AVIF";
  }
  return std::nullopt;
}

void check_room_for_heif(std::int64_t pixels) {
  // libheif decodes four tiles at once onto a canvas, and each has a thread of libheif's and one of
  // libde265's.
  constexpr int kThreads = 8;
  constexpr std::int64_t kBytesPerPixel = 6;
  constexpr std::int64_t kBytesForTiles = 32 << 20;
  const std::unique_ptr<void, decltype(&g_free)> memory(
      g_try_malloc(pixels * kBytesPerPixel + kBytesForTiles), g_free);
  if (!memory) throw std::bad_alloc();
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::scoped_lock until_all_have_started(gate);
  try {
    while (threads.size() < kThreads) threads.emplace_back([&] { const std::scoped_lock pass(gate); });
  } catch (const std::system_error&) {
    throw std::bad_alloc();
  }
}

}  // namespace haar::apps
