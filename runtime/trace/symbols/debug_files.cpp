#include "runtime/trace/symbols/debug_files.h"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "runtime/base/input/byte_stream.h"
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
  paths.push_back(path_in_debuginfod_cache(build_id, "debuginfo"));
  return paths;
}

class NoMoreBytes final : public ByteStream {
 public:
  std::size_t read(std::span<char> /*into*/) override { return 0; }
  bool would_block() const override { return false; }
};

// MiniDebugInfo is an ELF file, packed by xz, with the functions that .dynsym lacks.
std::optional<ElfFile> unpack_mini_debug_info(const ElfFile& file) {
  constexpr std::size_t largest = std::size_t{256} << 20;
  std::unique_ptr<ByteStream> stream = std::make_unique<NoMoreBytes>();
  if (!add_decoder(stream, file.section_bytes(".gnu_debugdata"))) {
    return std::nullopt;
  }
  std::string bytes;
  std::array<char, 64 << 10> buffer;
  try {
    for (std::size_t size = 0; bytes.size() < largest && (size = stream->read(buffer)) > 0;) {
      bytes.append(buffer.data(), size);
    }
  } catch (const DamagedStream&) {
    return std::nullopt;
  }
  return ElfFile::of_bytes(bytes);
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// As elfutils' client chooses it.
std::string debuginfod_cache() {
  if (std::string chosen = variable("DEBUGINFOD_CACHE_PATH"); !chosen.empty()) {
    return chosen;
  }
  std::error_code ignored;
  if (std::string old = variable("HOME") + "/.debuginfod_client_cache";
      std::filesystem::exists(old, ignored)) {
    return old;
  }
  const std::string caches = variable("XDG_CACHE_HOME");
  return (caches.empty() ? variable("HOME") + "/.cache" : caches) + "/debuginfod_client";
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

std::string path_in_debuginfod_cache(std::string_view build_id, std::string_view name) {
  return build_id.empty() ? "" : fmt::format("{}/{}/{}", debuginfod_cache(), build_id, name);
}

bool has_dwarf(const ElfFile& file) {
  return file.has_section(".debug_info") || file.has_section(".zdebug_info");
}

std::optional<ElfFile> find_debug_file(const ElfFile& file, const std::string& root,
                                       const std::string& path) {
  const std::string build_id = file.build_id();
  const DebugLink link = debug_link_of(file);
  std::optional<ElfFile> lesser;
  for (const std::string& candidate : candidates(build_id, link, root, path)) {
    std::optional<ElfFile> debug = ElfFile::open(candidate);
    if (!debug ||
        (build_id.empty() ? checksum_of(*debug) != link.checksum : debug->build_id() != build_id)) {
      continue;
    }
    if (has_dwarf(*debug)) {
      return debug;
    }
    // A link may have the name of the stripped file itself.
    if (!lesser && (debug->has_section(".symtab") || debug->has_section(".debug_frame"))) {
      lesser = std::move(debug);
    }
  }
  return lesser ? std::move(lesser) : unpack_mini_debug_info(file);
}

// The section has a path, which may be relative to the file's own folder, and then a build id.
std::optional<ElfFile> find_shared_debug_file(const ElfFile& file, const std::string& root) {
  const std::string_view link = file.section_bytes(".gnu_debugaltlink");
  const std::string name(until_nul(link));
  if (link.size() <= name.size() + 1) {
    return std::nullopt;
  }
  const std::string build_id = hexadecimal(link.substr(name.size() + 1));
  std::error_code ignored;
  const std::string path = std::filesystem::read_symlink(file.path(), ignored).parent_path() / name;
  std::vector<std::string> paths = candidates(build_id, {}, root, "");
  paths.insert(paths.begin(), {root + path, path});
  for (const std::string& candidate : paths) {
    if (std::optional<ElfFile> shared = ElfFile::open(candidate);
        shared && shared->build_id() == build_id) {
      return shared;
    }
  }
  return std::nullopt;
}

}  // namespace dtq::symbols
