#include "apps/images/libvips.hpp"

#include <gmodule.h>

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
  log = log.substr(0, log.find('\n'));
  if (const std::size_t colon = log.find(": "); colon != std::string_view::npos) log.remove_prefix(colon + 2);
  return std::string(log);
}

}  // namespace

void start_libvips(int threads) {
  // libvips loads every module under its home: ImageMagick, Poppler and more. We want none of them.
  setenv("VIPSHOME", "/nonexistent", 1);
  // Valid HEIC and TIFF files raise warnings.
  g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
  if (VIPS_INIT("haardetect") != 0)
    throw Failure("cannot start libvips: {}", first_cause(vips_error_buffer()));
  vips_cache_set_max(0);
  vips_concurrency_set(threads);
}

void load_heif_module() {
  static std::once_flag once;
  std::call_once(once, [] {
    const std::string path = fmt::format("{}/vips-modules-{}.{}/vips-heif", HAARDETECT_VIPS_LIBDIR,
                                         vips_version(0), vips_version(1));
    g_module_open(path.c_str(), G_MODULE_BIND_LAZY);
  });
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
