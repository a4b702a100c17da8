// Preloaded into haarcam, it answers about a window as OpenCV does when it is built with GTK.
#include <dlfcn.h>

#include <string>

namespace cv {

// NOLINTNEXTLINE(readability-identifier-naming): OpenCV's name
[[gnu::visibility("default")]] double getWindowProperty(const std::string& title, int property) {
  constexpr int kVisible = 4;
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&getWindowProperty), &self);
  const auto real = reinterpret_cast<decltype(&getWindowProperty)>(dlsym(RTLD_NEXT, self.dli_sname));
  return property == kVisible || real(title, kVisible) < 1 ? -1 : 0;
}

}  // namespace cv
