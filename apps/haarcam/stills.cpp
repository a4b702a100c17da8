#include "apps/haarcam/stills.hpp"

#include <glib.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <random>
#include <utility>

#include "apps/common/class_names.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/mark.hpp"
#include "apps/images/save.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// Of a face's size, on each side, so that a crop shows the whole head.
constexpr double kMargin = 0.25;

// Borrows the pixels, in whatever order their channels are.
Photo photo_of(const cv::Mat& image) {
  return {{image.data, image.cols, image.rows, Channels::rgb}, nullptr};
}

// Of a file's size and beginning, as all of it can take long to read. Any other source shows something new
// each time, and so is never the same.
std::string identity_of(const Source& source) {
  std::string bytes(1 << 20, '\0');
  if (std::error_code ignored; source.kind == Source::Kind::file) {
    std::ifstream(source.path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    bytes += std::to_string(fs::file_size(source.path, ignored));
  } else {
    std::random_device random;
    bytes = std::format("{} {}", random(), random());
  }
  const std::unique_ptr<char, decltype(&g_free)> digest(
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, reinterpret_cast<const guchar*>(bytes.data()),
                                  bytes.size()),
      g_free);
  return digest.get();
}

std::string stem_of(const Source& source) {
  if (source.kind == Source::Kind::file) return source.path.stem();
  return source.kind == Source::Kind::camera     ? "camera"
         : source.kind == Source::Kind::sequence ? "frames"
                                                 : "stream";
}

std::string common_class(std::span<const std::string> cascades) {
  const std::string first = class_found_by(cascades.front());
  return std::ranges::count(cascades, first, class_found_by) == std::ssize(cascades) ? first : "object";
}

}  // namespace

std::string save_snapshot(const cv::Mat& image) {
  cv::Mat rgb;
  cv::cvtColor(image, rgb, cv::COLOR_BGR2RGB);
  for (int number = 1;; ++number) {
    std::string name = std::format("haarcam-{:03}.png", number);
    if (fs::exists(fs::symlink_status(name))) continue;
    save(photo_of(rgb), name);
    return name;
  }
}

Crops::Crops(const fs::path& folder, const Source& source, std::span<const std::string> cascades, bool force,
             std::set<std::string>& taken)
    : folder_(folder), identity_(identity_of(source)), force_(force) {
  std::error_code error;
  if (fs::create_directories(folder, error); error) throw WriteFailure(folder, error.message());
  const std::vector<fs::path> present(fs::directory_iterator(folder), fs::directory_iterator{});
  const auto is_own = [&](const fs::path& path) {
    return !is_read_only(path) && source_of(path) == identity_;
  };
  const std::string ending = '-' + common_class(cascades);
  for (int slot = 1;; ++slot) {
    prefix_ = stem_of(source) + (slot == 1 ? "" : std::format("-{}", slot)) + ending;
    if (taken.contains(prefix_)) continue;
    bool has_others = false;
    for (const fs::path& path : present) {
      if (!path.filename().string().starts_with(prefix_) || path.extension() != ".jpg") continue;
      if (is_own(path)) {
        stale_.push_back(path);
      } else {
        has_others = true;
      }
    }
    if (force || !has_others) break;
  }
  taken.insert(prefix_);
}

void Crops::begin() {
  for (const fs::path& path : std::exchange(stale_, {})) {
    std::error_code error;
    if (fs::remove(path, error); error) throw WriteFailure(path, error.message());
  }
}

void Crops::keep(const cv::Mat& image, const Face& face) {
  const Photo part = crop(photo_of(image), face, kMargin);
  cv::Mat pixels(part.picture.height, part.picture.width, CV_8UC3, part.picture.data);
  cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
  kept_.insert_or_assign(face.id, part);
}

void Crops::save(int id) {
  const auto kept = kept_.extract(id);
  if (!kept) return;
  const std::string file = encode(kept.mapped(), "crop.jpg", identity_);
  // Another run may have chosen the same names meanwhile.
  for (int copy = 1;; ++copy) {
    DraftFile draft(folder_ /
                    std::format("{}{}{}.jpg", prefix_, id, copy == 1 ? "" : std::format("-{}", copy)));
    draft.write(file);
    if (force_) draft.keep();
    if (force_ || draft.keep_if_new()) return;
  }
}

void Crops::save_the_rest() {
  while (!kept_.empty()) save(kept_.begin()->first);
}

}  // namespace haar::apps
