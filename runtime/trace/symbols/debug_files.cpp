#include "runtime/trace/symbols/debug_files.h"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <vector>

#include "runtime/base/input/cursor.h"

namespace dtq::symbols {
namespace {

constexpr std::string_view system_folder = "/usr/lib/debug";

// A file's name, padding to a multiple of four bytes, and the file's CRC-32.
struct DebugLink {
  std::string name;
  std::uint32_t checksum = 0;
};

DebugLink debug_link_of(const ElfFile& file) {
  const std::string_view bytes = file.section_bytes(".gnu_debuglink");
  if (bytes.size() <= 4) {
    return {};
  }
  return {std::string(until_nul(bytes)), load<std::uint32_t>(bytes, bytes.size() - 4)};
}

std::uint32_t checksum_of(const ElfFile& file) {
  std::array<Bytef, 64 << 10> buffer;
  uLong sum = 0;
  off_t offset = 0;
  for (ssize_t size = 0;
       (size = pread(file.descriptor(), buffer.data(), buffer.size(), offset)) > 0;
       offset += size) {
    sum = crc32_z(sum, buffer.data(), size);
  }
  return static_cast<std::uint32_t>(sum);
}

std::vector<std::string> candidates(std::string_view build_id, const DebugLink& link,
                                    const std::string& root, const std::string& path) {
  std::vector<std::string> paths;
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (const std::string& prefix : {root, std::string()}) {
    if (build_id.size() > 2) {
      paths.push_back(fmt::format("{}{}/.build-id/{}/{}.debug", prefix, system_folder,
                                  build_id.substr(0, 2), build_id.substr(2)));
    }
    if (!link.name.empty()) {
      paths.push_back(fmt::format("{}{}{}", prefix, folder, link.name));
      paths.push_back(fmt::format("{}{}.debug/{}", prefix, folder, link.name));
      paths.push_back(fmt::format("{}{}{}{}", prefix, system_folder, folder, link.name));
    }
  }
  paths.push_back(path_in_perf_cache(build_id, "debug"));
  return paths;
}

}  // namespace

std::string path_in_perf_cache(std::string_view build_id, std::string_view name) {
  const char* home = std::getenv("HOME");
  if (home == nullptr || build_id.size() <= 2) {
    return {};
  }
  return fmt::format("{}/.debug/.build-id/{}/{}/{}", home, build_id.substr(0, 2),
                     build_id.substr(2), name);
}

std::optional<ElfFile> find_debug_file(const ElfFile& file, const std::string& root,
                                       const std::string& path) {
  const std::string build_id = file.build_id();
  const DebugLink link = debug_link_of(file);
  for (const std::string& candidate : candidates(build_id, link, root, path)) {
    std::optional<ElfFile> debug = ElfFile::open(candidate);
    // A link may have the name of the stripped file itself.
    if (!debug || (!debug->has_section(".symtab") && !debug->has_section(".debug_frame"))) {
      continue;
    }
    if (build_id.empty() ? checksum_of(*debug) == link.checksum : debug->build_id() == build_id) {
      return debug;
    }
  }
  return std::nullopt;
}

}  // namespace dtq::symbols
