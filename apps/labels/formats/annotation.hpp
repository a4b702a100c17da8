// What a label file says of a photo, whatever its format.
#pragma once

#include <haardetect/train.hpp>
#include <string>
#include <vector>

namespace haar::apps {

struct AnnotatedBox {
  Region region;
  std::string place = {};         ///< Where it is written, as "labels.txt:12".
  std::string class_name = {};    ///< Empty in a format without classes.
  std::string class_number = {};  ///< Another way to name the class.
  bool ignored = false;
};

struct Annotation {
  std::string image;
  std::string place = {};  ///< Where the image is named. Empty if no file names it.
  std::vector<AnnotatedBox> boxes = {};
  Size frame = {};         ///< The image's size when it was labelled, if that is stated.
  bool in_shares = false;  ///< Whether the boxes are shares of the image's sides, and not pixels.
  bool has_background = true;
  std::string label_file = {};  ///< The file that states the boxes, or that there are none. May be empty.
  std::string name_list = {};   ///< The list of names alone that `place` is in, if any.
};

/// For an image that is one object from edge to edge.
Annotation annotation_of_crop(std::string image, std::string place = {});

double area_of(const Region& region);
Region intersection_of(const Region& a, const Region& b);

/// The boxes in the pixels of the upright image, clipped to it. Throws for one that does not belong there.
Labels labels_of(const Annotation& annotation, Size image);

}  // namespace haar::apps
