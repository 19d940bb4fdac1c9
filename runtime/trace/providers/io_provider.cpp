#include "runtime/trace/providers/io_provider.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string_view>
#include <utility>

#include "runtime/abi/batch.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/buffer_flags.h"

namespace dtq {
namespace {

using Operation = BlockRange::Operation;
using Device = BlockDevice;

constexpr Word sector_size = 512;

void look_up_driver(Device& device) {
  std::ifstream file("/proc/devices");
  bool is_block = false;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::uint32_t number = 0;
    if (is_block && words >> number && number == device.major_number) {
      words >> device.driver;
    }
    is_block = is_block || line == "Block devices:";
  }
}

// Tracepoints give a device only by number, as the kernel keeps it. The numbers in a recording say
// nothing about this machine's devices.
Device describe_device(std::uint32_t number, bool is_live) {
  constexpr int minor_bits = 20;
  Device device = {number >> minor_bits, number & ((1U << minor_bits) - 1), "<unknown>", "", ""};
  device.name = fmt::format("{}:{}", device.major_number, device.minor_number);
  device.path = "/dev/block/" + device.name;
  if (is_live) {
    look_up_driver(device);
    std::error_code error;
    const auto target = std::filesystem::read_symlink("/sys/dev/block/" + device.name, error);
    if (!error) {
      device.name = target.filename();
      device.path = "/dev/" + device.name;
    }
  }
  return device;
}

// One of the two functions is set.
struct Member {
  const char* name;
  Word (*integer)(const BlockIo&, const Device&) = nullptr;
  std::string_view (*text)(const Device&) = nullptr;
};

Word identity(const BlockIo& io, const Device& /*device*/) {
  return static_cast<Word>(stand_in_address(io.serial));
}

Word size(const BlockIo& io, const Device& /*device*/) {
  return io.range.count * sector_size;
}

Word sector(const BlockIo& io, const Device& /*device*/) {
  return static_cast<Word>(io.range.sector);
}

// The block layer does not know which file an I/O is for.
std::string_view unknown(const Device& /*device*/) {
  return "<unknown>";
}

constexpr auto members = std::to_array<Member>({
    {"args[0]->b_flags", [](const BlockIo& io, const Device&) -> Word { return io.flags; }},
    {"args[0]->b_bcount", size},
    {"args[0]->b_bufsize", size},
    {"args[0]->b_addr", identity},
    {"args[0]->b_blkno", sector},
    {"args[0]->b_lblkno", sector},
    {"args[0]->b_resid",
     [](const BlockIo& io, const Device&) -> Word { return io.failed_sectors * sector_size; }},
    {"args[0]->b_error", [](const BlockIo& io, const Device&) -> Word { return io.error; }},
    {"args[0]->b_edev", [](const BlockIo& io, const Device&) -> Word { return io.range.device; }},
    {"args[1]->dev_major", [](const BlockIo&, const Device& d) -> Word { return d.major_number; }},
    {"args[1]->dev_minor", [](const BlockIo&, const Device& d) -> Word { return d.minor_number; }},
    {"args[1]->dev_instance",
     [](const BlockIo&, const Device& d) -> Word { return d.minor_number; }},
    {"args[1]->dev_name", nullptr, [](const Device& d) -> std::string_view { return d.driver; }},
    {"args[1]->dev_statname", nullptr, [](const Device& d) -> std::string_view { return d.name; }},
    {"args[1]->dev_pathname", nullptr, [](const Device& d) -> std::string_view { return d.path; }},
    {"args[2]->fi_name", nullptr, unknown},
    {"args[2]->fi_dirname", nullptr, unknown},
    {"args[2]->fi_pathname", nullptr, unknown},
    {"args[2]->fi_fs", nullptr, unknown},
    {"args[2]->fi_mount", nullptr, unknown},
    {"args[2]->fi_oflags", [](const BlockIo&, const Device&) -> Word { return -1; }},
    {"args[2]->fi_offset", [](const BlockIo&, const Device&) -> Word { return -1; }},
});

// The fields that the block tracepoints share.
class BlockFields {
 public:
  static const TracepointFormat* find(const TracepointChoice& choice, std::string_view name,
                                      std::string_view extent = "nr_sector") {
    const TracepointFormat* format = choice.find("block", name, {"dev", "sector", extent});
    const PayloadField* letters = format != nullptr ? format->find("rwbs") : nullptr;
    return letters != nullptr && letters->is_text() ? format : nullptr;
  }

  explicit BlockFields(const TracepointFormat& format)
      : device_(format.find("dev")),
        sector_(format.find("sector")),
        count_(format.find("nr_sector")),
        split_(format.find("new_sector")),
        letters_(format.find("rwbs")),
        error_(format.find("error") != nullptr ? format.find("error") : format.find("errors")) {}

  // Nothing for a command that is no I/O, or a range that no disk has.
  std::optional<BlockIo> read(std::string_view payload) const {
    BlockIo io;
    io.range.device = static_cast<std::uint32_t>(device_->number(payload));
    // A flush has no sector, which some kernels write as -1.
    const Word first = sector_->number(payload);
    io.range.sector = first == -1 ? 0 : static_cast<std::uint64_t>(first);
    io.range.count = static_cast<std::uint32_t>(
        count_ != nullptr ? static_cast<std::uint64_t>(count_->number(payload))
                          : static_cast<std::uint64_t>(split_->number(payload)) - io.range.sector);
    if (error_ != nullptr) {
      io.error = std::abs(static_cast<std::int16_t>(error_->integer(payload).value_or(0)));
    }
    const bool is_io = first >= -1 && read_letters(letters_->text(payload).value_or(""), io);
    return is_io ? std::optional(io) : std::nullopt;
  }

 private:
  // An F for a flush beforehand, the operation, and then F (FUA), A (read-ahead), S (synchronous)
  // and M (metadata).
  static bool read_letters(std::string_view letters, BlockIo& io) {
    if (letters.size() > 1 && letters[0] == 'F' && letters.find_first_of("RWDFN", 1) == 1) {
      io.flags |= b_flush;
      letters.remove_prefix(1);
    }
    const auto has = [&](char letter) { return letters.find(letter, 1) != std::string_view::npos; };
    io.is_durable = has('F');
    io.flags |= has('M') ? b_meta : 0;
    if (letters.starts_with('R')) {
      io.flags |= b_read | (has('A') ? b_async : 0);
      return true;
    }
    io.flags |= b_write | (has('S') || has('F') || (io.flags & b_flush) != 0 ? 0 : b_async);
    io.range.operation = Operation::write;
    if (letters.starts_with('D')) {
      io.flags |= b_discard;
      io.range.operation = Operation::discard;
    } else if (letters.starts_with('F')) {
      io.flags |= b_flush;
      io.range.operation = Operation::flush;
    }
    return letters.find_first_of("WDF") == 0;
  }

  const PayloadField* device_;
  const PayloadField* sector_;
  const PayloadField* count_;
  const PayloadField* split_;
  const PayloadField* letters_;
  const PayloadField* error_;
};

}  // namespace

ProbeId IoProvider::offer(const char* name) {
  if (signature_ == nullptr) {
    Signature own = {.argument_types = {"bufinfo_t *", "devinfo_t *", "fileinfo_t *"}};
    for (const Member& member : members) {
      own.fields.push_back(
          {member.name, member.text != nullptr ? FieldType::string : FieldType::int64});
      columns_.push_back(&rows_->column(member.name, own.fields.back().type));
    }
    signature_ = rows_->add_signature(own);
  }
  return rows_->offer({"io", "vmlinux", "", name}, signature_);
}

void IoProvider::choose(TracepointChoice& choice) {
  const TracepointFormat* queue = BlockFields::find(choice, "block_bio_queue");
  const TracepointFormat* begin =
      queue != nullptr ? queue : BlockFields::find(choice, "block_rq_issue");
  const TracepointFormat* request_end = BlockFields::find(choice, "block_rq_complete");
  const TracepointFormat* bio_end =
      begin == queue ? BlockFields::find(choice, "block_bio_complete") : nullptr;
  std::vector<ProbeId> starts;
  std::vector<ProbeId> ends;
  if (begin != nullptr) {
    starts = {start_probe_.emplace(offer("start"))};
  }
  if ((request_end != nullptr || bio_end != nullptr) &&
      (begin != nullptr || rows_->contents().tasks.is_system_wide)) {
    ends = {done_probe_.emplace(offer("done"))};
  }
  std::vector<ProbeId> both = starts;
  both.insert(both.end(), ends.begin(), ends.end());

  const auto take = [&](ChosenTracepoint tracepoint, auto handle) {
    if (tracepoint.format != nullptr && !both.empty()) {
      tracepoint.handler = [handle, fields = BlockFields(*tracepoint.format)](
                               std::string_view payload, const Moment& moment) {
        if (const std::optional<BlockIo> io = fields.read(payload)) {
          handle(*io, moment);
        }
      };
      choice.take(std::move(tracepoint));
    }
  };
  take({begin, {}, starts, ends}, std::bind_front(&IoProvider::on_start, this));
  if (queue != nullptr) {
    take({BlockFields::find(choice, "block_split", "new_sector"), {}, {}, ends},
         [this](const BlockIo& front, const Moment&) { pending_.split(front.range); });
  } else if (begin != nullptr) {
    take({BlockFields::find(choice, "block_rq_requeue"), {}, {}, both, true},
         [this](const BlockIo& io, const Moment&) { requeued_.insert(io.range); });
  }
  for (const TracepointFormat* end : {request_end, bio_end}) {
    take({end, {}, ends, {}, true},
         [this, is_of_bio = end == bio_end](const BlockIo& io, const Moment& moment) {
           on_completion(io, is_of_bio, moment);
         });
  }
}

void IoProvider::on_start(BlockIo io, const Moment& moment) {
  if (requeued_.extract(io.range) || pending_.take_rest(io.range, moment.thread.tid)) {
    return;
  }
  io.serial = ++serial_;
  io.tid = moment.thread.tid;
  if (done_probe_ && rows_->is_enabled(*done_probe_)) {
    pending_.add(io);
  }
  io.flags |= b_busy;
  fire(*start_probe_, io, moment);
}

void IoProvider::on_completion(const BlockIo& told, bool is_of_bio, const Moment& moment) {
  done_.clear();
  if (!pending_.complete({told.range, told.error, told.is_durable, is_of_bio}, done_) &&
      rows_->contents().tasks.is_system_wide && told.range.count > 0) {
    // It began before the trace did.
    done_.push_back(told);
    done_.back().serial = ++serial_;
    done_.back().failed_sectors = told.error != 0 ? told.range.count : 0;
  }
  for (BlockIo& io : done_) {
    io.flags |= b_done | (io.error != 0 ? b_error : 0);
    fire(*done_probe_, io, moment);
  }
}

void IoProvider::fire(ProbeId probe, const BlockIo& io, const Moment& moment) {
  if (!rows_->fire(probe, moment)) {
    return;
  }
  Device& device = devices_[io.range.device];
  if (device.name.empty()) {
    device = describe_device(io.range.device, rows_->contents().info.is_live);
  }
  rows_->set_argument(0, identity(io, device));
  rows_->set_argument(1, std::nullopt);
  rows_->set_argument(2, std::nullopt);
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index].text != nullptr) {
      rows_->set_string(*columns_[index], members[index].text(device));
    } else {
      rows_->set(*columns_[index], members[index].integer(io, device));
    }
  }
}

}  // namespace dtq
