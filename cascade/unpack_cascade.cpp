// The build's gunzip, as Windows has none: unpack_cascade INPUT OUTPUT

#include <fstream>
#include <span>

#include "cascade/load.hpp"

int main(int argc, char** argv) {
  const std::span arguments(argv, argc);
  std::ofstream out(arguments[2], std::ios::binary);
  out << haar::model::plain_text(haar::model::file_bytes(arguments[1])) << std::flush;
  return out ? 0 : 1;
}
