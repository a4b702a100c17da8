#include "apps/images/file_bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/common/console.hpp"

namespace haar::apps {

FileBytes::FileBytes(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw Failure("{}", system_cause());
}

FileBytes::~FileBytes() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
  close(descriptor_);
}

std::string FileBytes::start(std::size_t count) {
  read_up_to(count);
  return bytes_.substr(0, count);
}

std::string_view FileBytes::all() {
  // Mapping and unmapping hold up all threads, so only a file whose copy would cost more is mapped.
  constexpr std::size_t kLargestCopied = 32 << 20;
  if (!has_ended_) {
    struct stat status = {};
    const std::size_t size = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    if (size > kLargestCopied) {
      const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
      if (bytes == MAP_FAILED) throw Failure("{}", system_cause());
      mapped_ = {static_cast<const char*>(bytes), size};
      has_ended_ = true;
    }
    for (std::size_t count = size + 1; !has_ended_; count *= 2) read_up_to(count);
  }
  return mapped_.empty() ? bytes_ : mapped_;
}

void FileBytes::read_up_to(std::size_t count) {
  std::size_t length = bytes_.size();
  if (length < count) bytes_.resize(count);
  while (length < count && !has_ended_) {
    const ssize_t more = read(descriptor_, &bytes_[length], count - length);
    if (more < 0) throw Failure("{}", system_cause());
    length += more;
    has_ended_ = more == 0;
  }
  bytes_.resize(length);
}

}  // namespace haar::apps
