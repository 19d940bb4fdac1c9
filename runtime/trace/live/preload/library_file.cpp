#include "runtime/trace/live/preload/library_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"

// See runtime/inprocess/interpose/build.cmake.
extern "C" {
extern const char dtq_locks_image[], dtq_memory_image[], dtq_files_image[], dtq_mpi_image[];
extern const unsigned long dtq_locks_image_size, dtq_memory_image_size, dtq_files_image_size,
    dtq_mpi_image_size;
}

namespace dtq::live::preload {
namespace {

struct Image {
  const char* name;
  std::string_view bytes;
};

Image image_of(Library library) {
  const std::array<Image, 4> images = {{
      {"libdtq-locks.so", {dtq_locks_image, dtq_locks_image_size}},
      {"libdtq-memory.so", {dtq_memory_image, dtq_memory_image_size}},
      {"libdtq-files.so", {dtq_files_image, dtq_files_image_size}},
      {"libdtq-mpi.so", {dtq_mpi_image, dtq_mpi_image_size}},
  }};
  return images[static_cast<std::size_t>(library)];
}

std::string with_settings(std::string_view image, const interpose::Settings& settings) {
  std::string bytes(image);
  bytes.replace(bytes.find(DTQ_SETTINGS_MARK), sizeof settings,
                reinterpret_cast<const char*>(&settings), sizeof settings);
  return bytes;
}

}  // namespace

bool is_built(Library library) {
  return !image_of(library).bytes.empty();
}

LibraryFile::LibraryFile(Library library, const interpose::Settings& settings) {
  const Image image = image_of(library);
  // A dtq that has capabilities from its file keeps its descriptors even from its own user.
  is_on_disk_ = getauxval(AT_SECURE) != 0 || prctl(PR_GET_DUMPABLE) != 1;
  if (is_on_disk_) {
    path_ = fmt::format("/tmp/{}.XXXXXX", image.name);
    file_ = FileDescriptor(mkostemp(path_.data(), O_CLOEXEC));
  } else {
    file_ = FileDescriptor(memfd_create(image.name, MFD_CLOEXEC));
    path_ = fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
  }
  const std::string bytes = with_settings(image.bytes, settings);
  errno = file_ ? ENOSPC : errno;
  if (!file_ || !std::cmp_equal(write(file_.get(), bytes.data(), bytes.size()), bytes.size())) {
    const std::string cause = std::strerror(errno);
    if (file_ && is_on_disk_) {
      unlink(path_.c_str());
    }
    throw Error(fmt::format("cannot make the library for `{}`: {}", provider_of(library), cause));
  }
}

LibraryFile::~LibraryFile() {
  if (is_on_disk_) {
    unlink(path_.c_str());
  }
}

}  // namespace dtq::live::preload
