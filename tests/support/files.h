#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dtq::test {

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

// A file in the checkout, in the build's folder, and under tests/traces/.
std::string source_path(std::string_view name);
std::string built_path(std::string_view name);
std::string trace_path(std::string_view name);

std::string gzip(std::string_view content);
std::string zstd(std::string_view content);

// Removed, with all in it, at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  // Returns the new file's path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace dtq::test
