#include "detector/platform/environment.hpp"

#include <charconv>
#include <cstdlib>
#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>
#include <string>

namespace haar {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one
  return value == nullptr ? "" : value;
}

}  // namespace

int threads_from_environment() {
  const std::string_view text = environment("HAARDETECT_THREADS");
  int threads = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threads);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size() || threads < 0)) {
    throw ArgumentError("HAARDETECT_THREADS is '" + std::string(text) +
                        "'; use a count, or 0 for every core");
  }
  return threads;
}

Backend backend_from_environment() try {
  const std::string_view name = environment("HAARDETECT_BACKEND");
  return name.empty() ? Backend::automatic : parse_backend(name);
} catch (const ArgumentError& error) {
  throw ArgumentError(std::string("HAARDETECT_BACKEND: ") + error.what());
}

Compilation compilation_from_environment() {
  const std::string_view name = environment("HAARDETECT_COMPILE");
  if (name.empty() || name == "auto") return Compilation::automatic;
  if (name == "now") return Compilation::now;
  if (name == "never") return Compilation::never;
  throw ArgumentError("HAARDETECT_COMPILE is '" + std::string(name) + "'; use auto, now or never");
}

}  // namespace haar
