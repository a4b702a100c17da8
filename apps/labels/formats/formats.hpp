// The label formats. Image names stay as they are written, and a fault is a `Failure` that names its place.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/labels/formats/annotation.hpp"
#include "apps/labels/formats/text_file.hpp"

namespace haar::apps {

struct ImageList {
  std::vector<Annotation> photos;
  bool has_labels = false;  ///< False if it has nothing but names.
};

/// Lines that each start with an image's name. OpenCV's info file goes on with a count and that many boxes,
/// a box list with one box, and a background list with nothing.
ImageList parse_list(const TextFile& file);
/// Whether the first line is that of an info file or a box list.
bool starts_like_labelled_list(const TextFile& file);

/// Pascal VOC. Nothing for other XML.
std::optional<Annotation> parse_voc(const TextFile& file);

/// Nothing for other JSON.
std::optional<std::vector<Annotation>> parse_coco(const TextFile& file);

/// What YOLO's label files leave unsaid.
struct YoloSchema {
  std::map<int, std::string> names = {};
  bool has_keypoints = false;
};

struct YoloYaml {
  YoloSchema schema;
  std::string root;
  /// The folders or lists of each part.
  std::vector<std::string> train, val, test;
};

/// A data.yaml. Nothing for other YAML.
std::optional<YoloYaml> parse_yolo_yaml(const TextFile& file);
/// A classes.txt.
YoloSchema parse_yolo_names(const TextFile& file);
/// The boxes are in shares of the image's sides.
std::vector<AnnotatedBox> parse_yolo_labels(const TextFile& file, const YoloSchema& schema);
/// Tells a line of labels, even a faulty one, from a caption or a note.
bool is_like_yolo_box(const Line& line);

struct VecSamples {
  Size size;
  std::vector<std::uint8_t> pixels;  ///< Of one sample after another.
};

/// The file states only the samples' area. Their shape is `likely_size` if that fits, or else is found from
/// the pixels.
VecSamples parse_vec(const std::string& name, std::string_view bytes, Size likely_size);

}  // namespace haar::apps
