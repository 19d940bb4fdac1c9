// xz, bzip2 and lz4, through libarchive.
//
// It also has gzip and zstd, but gives nothing until it has filled a buffer of 64 KiB. That would
// hold back the events of a pipe, and lose the last of a file that is cut off.
#include <archive.h>
#include <fmt/core.h>

#include <exception>
#include <utility>

#include "runtime/base/input/byte_stream.h"
#include "runtime/base/shared_library.h"

namespace dtq {
namespace {

struct Libarchive {
  SharedLibrary library{"libarchive.so.13", "libarchive13"};
  DTQ_FUNCTION_FROM(library, archive_error_string);
  DTQ_FUNCTION_FROM(library, archive_read_data);
  DTQ_FUNCTION_FROM(library, archive_read_free);
  DTQ_FUNCTION_FROM(library, archive_read_new);
  DTQ_FUNCTION_FROM(library, archive_read_next_header);
  DTQ_FUNCTION_FROM(library, archive_read_open);
  DTQ_FUNCTION_FROM(library, archive_read_support_filter_bzip2);
  DTQ_FUNCTION_FROM(library, archive_read_support_filter_lz4);
  DTQ_FUNCTION_FROM(library, archive_read_support_filter_xz);
  DTQ_FUNCTION_FROM(library, archive_read_support_format_empty);
  DTQ_FUNCTION_FROM(library, archive_read_support_format_raw);
};

class ArchiveDecoder final : public ByteStream {
 public:
  ArchiveDecoder(std::string head, std::unique_ptr<ByteStream> from)
      : chunk_(std::move(head)), from_(std::move(from)) {
    for (const auto support :
         {api_.archive_read_support_filter_bzip2, api_.archive_read_support_filter_lz4,
          api_.archive_read_support_filter_xz, api_.archive_read_support_format_empty,
          api_.archive_read_support_format_raw}) {
      support(archive_.get());
    }
    archive_entry* entry = nullptr;
    status_ = api_.archive_read_open(archive_.get(), this, nullptr, feed, nullptr);
    if (status_ == ARCHIVE_OK) {
      status_ = api_.archive_read_next_header(archive_.get(), &entry);
    }
  }

  std::size_t read(std::span<char> into) override {
    const la_ssize_t count = status_ == ARCHIVE_OK
                                 ? api_.archive_read_data(archive_.get(), into.data(), into.size())
                                 : std::min(status_, 0);
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (count < 0) {
      const char* cause = api_.archive_error_string(archive_.get());
      throw DamagedStream(fmt::format("the compressed data is cut off or corrupt ({})",
                                      cause != nullptr ? cause : "no cause is given"));
    }
    return count;
  }

  bool would_block() const override { return from_->would_block(); }

 private:
  // No exception may pass through the library.
  static la_ssize_t feed(archive* /*archive*/, void* self, const void** bytes) {
    ArchiveDecoder& decoder = *static_cast<ArchiveDecoder*>(self);
    try {
      if (std::exchange(decoder.has_fed_head_, true)) {
        decoder.chunk_.resize(std::size_t{64} << 10);
        decoder.chunk_.resize(decoder.from_->read(decoder.chunk_));
      }
      *bytes = decoder.chunk_.data();
      return std::ssize(decoder.chunk_);
    } catch (...) {
      decoder.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  Libarchive api_;
  std::string chunk_;
  std::unique_ptr<ByteStream> from_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{api_.archive_read_new(),
                                                       api_.archive_read_free};
  int status_ = ARCHIVE_OK;
  bool has_fed_head_ = false;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<ByteStream> decode_archived(std::string head, std::unique_ptr<ByteStream> from) {
  return std::make_unique<ArchiveDecoder>(std::move(head), std::move(from));
}

}  // namespace dtq
