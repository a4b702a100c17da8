// Label files, with the images that they name found. Each reader gives nothing for a file of another kind.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/labels/formats/formats.hpp"

namespace haar::apps {

/// Where the names in a list are looked for first.
enum class Lookup : std::uint8_t { beside_list, working_folder };

ImageList read_list(const std::string& path, Lookup first = Lookup::beside_list);
std::optional<Annotation> read_voc(const std::string& path);
std::optional<std::vector<Annotation>> read_coco(const std::string& path);

}  // namespace haar::apps
