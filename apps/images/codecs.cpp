#include "apps/images/codecs.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <cstdlib>
#include <filesystem>

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// Each of malloc's arenas takes 64 MiB of addresses, and under `ulimit -v` they would leave none for stacks.
void limit_arenas() {
  constexpr rlim_t kAddressesPerArena = 1 << 30;
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, static_cast<int>(1 + limit.rlim_cur / kAddressesPerArena));
}

// Otherwise malloc hands each photo's memory back, and the system clears it again for the next, page by page.
void keep_freed_memory() {
  constexpr int kLargestReused = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestReused);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestReused);
}

// The library lies beside a program that is not installed.
Codecs load_codecs() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  fs::path path = folder / HAARDETECT_CODECS;
  if (!fs::exists(path)) path = folder / HAARDETECT_TO_LIBRARY / HAARDETECT_CODECS;
  void* library = dlopen(path.c_str(), RTLD_LAZY);
  const void* table = library ? dlsym(library, "kHaarCodecs") : nullptr;
  if (!table) throw Failure("cannot load the image codecs: {}", dlerror());
  return *static_cast<const Codecs*>(table);
}

}  // namespace

void prepare_codecs(int threads) {
  // libvips loads every module under its home: ImageMagick, Poppler and more. We want none of them.
  setenv("VIPSHOME", "/nonexistent", 1);
  setenv("VIPS_CONCURRENCY", std::to_string(threads).c_str(), 1);
  limit_arenas();
  keep_freed_memory();
}

const Codecs& codecs() {
  static const Codecs loaded = load_codecs();
  return loaded;
}

}  // namespace haar::apps
