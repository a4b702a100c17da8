// From a file or its bytes, plain or gzipped, to tables. The functions throw LoadError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "cascade/tables.hpp"

namespace haar::model {

// Before and after gunzip. The largest stock cascade has 2.7 MB.
inline constexpr std::size_t kMaxCascadeBytes = 32UZ << 20;

[[nodiscard]] std::shared_ptr<const Tables> load_file(const std::filesystem::path& path);
[[nodiscard]] std::shared_ptr<const Tables> load_bytes(std::string_view bytes);

[[nodiscard]] std::string file_bytes(const std::filesystem::path& path);
// The bytes themselves, unless they are gzipped.
[[nodiscard]] std::string plain_text(std::string bytes);

}  // namespace haar::model
