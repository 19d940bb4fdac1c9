#include "tests/support/files.h"

#include <zlib.h>
#include <zstd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace dtq::test {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error("cannot read " + path.string());
  }
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

std::string source_path(std::string_view name) {
  return std::filesystem::path(DTQ_SOURCE_DIR) / name;
}

std::string built_path(std::string_view name) {
  return std::filesystem::path(DTQ_BINARY_DIR) / name;
}

std::string trace_path(std::string_view name) {
  return source_path("tests/traces/" + std::string(name));
}

std::string gzip(std::string_view content) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "content.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzfwrite(content.data(), 1, content.size(), file);
  gzclose(file);
  return read_file(path);
}

std::string zstd(std::string_view content) {
  std::string packed(ZSTD_compressBound(content.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
  return packed;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "dtq-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot create " + name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view content) const {
  write_file(path_ / name, content);
  return path_ / name;
}

}  // namespace dtq::test
