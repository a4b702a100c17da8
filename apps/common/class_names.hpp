#pragma once

#include <string>

namespace haar::apps {

/// Whether it can be part of a file's name, and comes back unchanged from a line of classes.txt.
bool is_plain_name(const std::string& name);

/// "eye" for models/haarcascade_eye.xml.gz.
std::string short_name(const std::string& cascade);

/// "face" for any cascade named after human faces, and otherwise its short name or "object".
std::string class_found_by(const std::string& cascade);

}  // namespace haar::apps
