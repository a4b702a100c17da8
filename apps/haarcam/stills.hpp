// The pictures that haarcam saves: snapshots, and the best crop of each face.
#pragma once

#include <filesystem>
#include <haardetect/tracker.hpp>
#include <map>
#include <opencv2/core/mat.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "apps/haarcam/source.hpp"
#include "apps/images/photo.hpp"

namespace haar::apps {

/// Saves a BGR image as a PNG file under a new name in the current folder, and gives the name.
std::string save_snapshot(const cv::Mat& image);

/// Writes one source's crops, as talk-face1.jpg and so on. They replace only those of the same video file;
/// where others have these names, they are talk-2-face1.jpg and so on.
class Crops {
 public:
  /// `taken` holds the names that the run's other sources have chosen, and gets this one's.
  Crops(const std::filesystem::path& folder, const Source& source, std::span<const std::string> cascades,
        bool force, std::set<std::string>& taken);

  /// Call it with the first frame, which shows that the source works: removes its earlier crops.
  void begin();
  /// Keeps a face's picture from an unmarked BGR image, in place of the one before.
  void keep(const cv::Mat& image, const Face& face);
  void save(int id);
  void save_the_rest();

 private:
  std::filesystem::path folder_;
  std::string identity_;
  std::string prefix_;
  bool force_;
  std::vector<std::filesystem::path> stale_;
  std::map<int, Photo> kept_;
};

}  // namespace haar::apps
