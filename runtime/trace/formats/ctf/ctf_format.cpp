#include "runtime/trace/formats/ctf/ctf_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/formats/ctf/trace_decoder.h"
#include "runtime/trace/formats/kernel/decoder_channel.h"
#include "runtime/trace/formats/kernel/decoder_process.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::ctf {
namespace {

namespace fs = std::filesystem;

// As deep as SESSION/archives/CHUNK/ust/uid/1000/64-bit, under a host and a folder of sessions.
constexpr int max_depth = 8;

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "record with `lttng enable-event --kernel --syscall --all`"},
    {"sched", "record with `lttng enable-event --kernel 'sched_*'`"},
    {"proc", "record with `lttng enable-event --kernel 'sched_process_*,signal_*'`"},
    {"io", "record with `lttng enable-event --kernel 'block_*'`"},
    {"intr", "record with `lttng enable-event --kernel 'irq_*'`"},
    {"event", "only events that occur in it have probes"},
    {"stack", "record with `lttng add-context --kernel --type=callstack-kernel`"},
    {"ustack", "record with `lttng add-context --kernel --type=callstack-user`"},
    {"vtimestamp", "record with `lttng enable-event --kernel sched_switch`"},
});

// Packets of metadata in either byte order, the text of CTF 1.8, or the JSON of CTF 2.
bool is_metadata(std::string_view head) {
  return head.starts_with("\x57\x1d\xd1\x75") || head.starts_with("\x75\xd1\x1d\x57") ||
         head.starts_with("/* CTF 1") || head.starts_with("\x1e{");
}

bool holds_trace(const fs::path& folder) {
  std::error_code ignored;
  std::string head(16, '\0');
  if (fs::is_regular_file(folder / "metadata", ignored)) {
    std::ifstream(folder / "metadata").read(head.data(), std::ssize(head));
  }
  return is_metadata(head);
}

// libbabeltrace2 goes round in circles on a packet of metadata that ends within its content.
void refuse_cut_metadata(const fs::path& path) {
  struct Header {
    std::uint32_t magic;
    std::array<char, 20> uuid_and_checksum;
    std::uint32_t content_bits;
    std::uint32_t packet_bits;
  };
  constexpr std::uint32_t magic = 0x75d1'1d57;
  std::error_code ignored;
  const std::uintmax_t size = fs::file_size(path, ignored);
  std::ifstream file(path, std::ios::binary);
  Header header = {};
  for (std::streamoff start = 0;
       file.seekg(start).read(reinterpret_cast<char*>(&header), sizeof header);) {
    const auto bytes = [&](std::uint32_t bits) {
      return (header.magic == magic ? bits : __builtin_bswap32(bits)) / 8;
    };
    if ((header.magic != magic && __builtin_bswap32(header.magic) != magic) ||
        bytes(header.packet_bits) == 0) {
      return;
    }
    if (std::cmp_greater(start + bytes(header.content_bits), size)) {
      throw Error(fmt::format("cannot read {}: it is cut short", path.string()));
    }
    start += bytes(header.packet_bits);
  }
}

// An LTTng session has a trace for each domain, and for each user or process.
void find_traces(const fs::path& folder, int depth, std::vector<std::string>& traces,
                 std::vector<std::string>& unreadable) {
  if (holds_trace(folder)) {
    traces.push_back(folder);
    return;
  }
  std::error_code error;
  for (fs::directory_iterator entry(folder, error);
       !error && depth < max_depth && entry != fs::directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) && (depth == 0 || !entry->is_symlink(ignored))) {
      find_traces(entry->path(), depth + 1, traces, unreadable);
    }
  }
  if (error) {
    unreadable.push_back(folder);
  }
}

std::unique_ptr<Reader> open_folder(const std::string& path, const SourceContext& context) {
  std::vector<std::string> traces;
  std::vector<std::string> unreadable;
  find_traces(path, 0, traces, unreadable);
  if (traces.empty()) {
    return nullptr;
  }
  std::ranges::sort(traces);
  for (const fs::path trace : traces) {
    refuse_cut_metadata(trace / "metadata");
  }
  for (const std::string& folder : unreadable) {
    context.report.add_loss(Loss::records_damaged, path, folder, "a folder that cannot be read", 0);
  }
  const auto decode = [&](kernel::Sender& sender) {
    // The library keeps a file open for each CPU of each trace.
    raise_descriptor_limit();
    decode_traces(traces, sender);
  };
  return kernel::start_decoder(
      "libbabeltrace2", kernel::learned_contents(path, "CTF trace", advice), decode, context);
}

bool recognises(std::string_view head, bool) {
  const bool is_stream =
      head.starts_with("\xc1\x1f\xfc\xc1") || head.starts_with("\xc1\xfc\x1f\xc1");
  // A JSON text sequence begins as CTF 2 does.
  return is_stream || (is_metadata(head) && head[0] != '\x1e');
}

[[noreturn]] std::unique_ptr<Reader> refuse_file(Input input, const SourceContext&) {
  throw Error(fmt::format("{} is one file of a CTF trace; give the folder that holds them all",
                          input.name()));
}

}  // namespace
}  // namespace dtq::ctf

namespace dtq {

Format ctf_format() {
  return {"CTF", ctf::recognises, ctf::refuse_file, ctf::open_folder};
}

}  // namespace dtq
