#include "apps/images/libvips.hpp"

#include <gmodule.h>
#include <malloc.h>
#include <sys/resource.h>

#include <cstdlib>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <vips/vips8>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

// The first line names the cause, as "VipsJpeg: Premature end of input file"; the rest are its effects.
std::string first_cause(std::string_view log) {
  std::string_view line = log.substr(0, log.find('\n'));
  // Except that libheif finds the end of a file by seeking past it.
  if (line.find("bad seek") != std::string_view::npos && line.size() + 1 < log.size()) {
    return first_cause(log.substr(line.size() + 1));
  }
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos)
    line.remove_prefix(colon + 2);
  return std::string(line);
}

// Each of malloc's arenas takes 64 MiB of addresses, and under `ulimit -v` they would leave none for stacks.
void limit_arenas() {
  constexpr rlim_t kAddressesPerArena = 1 << 30;
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, static_cast<int>(1 + limit.rlim_cur / kAddressesPerArena));
}

}  // namespace

void start_libvips(int threads) {
  // libvips loads every module under its home: ImageMagick, Poppler and more. We want none of them.
  setenv("VIPSHOME", "/nonexistent", 1);
  // Valid HEIC and TIFF files raise warnings.
  g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
  if (VIPS_INIT("haardetect") != 0)
    throw Failure("cannot start libvips: {}", first_cause(vips_error_buffer()));
  limit_arenas();
  vips_cache_set_max(0);
  vips_concurrency_set(threads);
}

bool has_operation(const char* operation, const char* module) {
  static std::mutex loading;
  const std::scoped_lock lock(loading);
  if (module && vips_type_find("VipsOperation", operation) == 0) {
    const std::string path = fmt::format("{}/vips-modules-{}.{}/vips-{}", HAARDETECT_VIPS_LIBDIR,
                                         vips_version(0), vips_version(1), module);
    g_module_open(path.c_str(), G_MODULE_BIND_LAZY);
  }
  return vips_type_find("VipsOperation", operation) != 0;
}

void with_libvips(const std::function<void()>& work) {
  static std::shared_mutex error_log;
  try {
    const std::shared_lock with_others(error_log);
    work();
  } catch (const vips::VError&) {
    // All threads share one error log. Only a run on its own is sure to read its own error there.
    const std::scoped_lock alone(error_log);
    vips_error_clear();
    try {
      work();
    } catch (const vips::VError& error) {
      const std::string cause = first_cause(error.what());
      if (cause.starts_with("out of memory")) throw std::bad_alloc();
      throw Failure("{}", cause);
    }
  }
}

}  // namespace haar::apps
