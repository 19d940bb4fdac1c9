#include "runtime/trace/providers/io_provider.h"

#include <cstdlib>
#include <string_view>

#include "runtime/trace/providers/buffer_flags.h"

namespace dtq {
namespace {

using Operation = BlockRange::Operation;
using Device = BlockDevices::Device;

constexpr Word sector_size = 512;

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

Signature signature_of(Signature signature) {
  signature.argument_types = {"bufinfo_t *", "devinfo_t *", "fileinfo_t *"};
  for (const Member& member : members) {
    signature.fields.push_back(
        {member.name, member.text != nullptr ? FieldType::string : FieldType::int64});
  }
  return signature;
}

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
    io.range.device = static_cast<std::uint32_t>(*device_->integer(payload));
    // A flush has no sector, which some kernels write as -1.
    const Word first = *sector_->integer(payload);
    io.range.sector = first == -1 ? 0 : static_cast<std::uint64_t>(first);
    io.range.count = static_cast<std::uint32_t>(
        count_ != nullptr
            ? static_cast<std::uint64_t>(*count_->integer(payload))
            : static_cast<std::uint64_t>(*split_->integer(payload)) - io.range.sector);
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

IoProvider::IoProvider(Catalogue& catalogue, TracepointChoice& choice, const SystemFacts& facts,
                       const Signature& context)
    : is_system_wide_(facts.is_system_wide), devices_(facts.is_live) {
  const TracepointFormat* queue = BlockFields::find(choice, "block_bio_queue");
  const TracepointFormat* begin =
      queue != nullptr ? queue : BlockFields::find(choice, "block_rq_issue");
  const TracepointFormat* request_end = BlockFields::find(choice, "block_rq_complete");
  const TracepointFormat* bio_end =
      begin == queue ? BlockFields::find(choice, "block_bio_complete") : nullptr;
  const bool has_end = request_end != nullptr || bio_end != nullptr;
  if (begin == nullptr && !(has_end && is_system_wide_)) {
    return;
  }

  const Signature* signature = catalogue.add_signature(signature_of(context));
  if (begin != nullptr) {
    start_probe_ = catalogue.add({{"io", "vmlinux", "", "start"}, signature});
  }
  if (has_end) {
    done_probe_ = catalogue.add({{"io", "vmlinux", "", "done"}, signature});
  }
  if (begin != nullptr) {
    choose_start(choice, *begin);
  }
  if (queue != nullptr) {
    choose_split(choice);
  } else if (begin != nullptr) {
    choose_requeue(choice);
  }
  choose_completion(choice, request_end, false);
  choose_completion(choice, bio_end, true);
}

void IoProvider::choose_start(TracepointChoice& choice, const TracepointFormat& format) {
  const auto handler = [this, fields = BlockFields(format)](std::string_view payload,
                                                            const Moment& moment, Batch& batch) {
    if (const std::optional<BlockIo> io = fields.read(payload)) {
      on_start(*io, moment, batch);
    }
  };
  ChosenTracepoint& tracepoint = choice.take({&format, handler, {*start_probe_}});
  if (done_probe_) {
    tracepoint.informs = {*done_probe_};
  }
}

void IoProvider::choose_requeue(TracepointChoice& choice) {
  const TracepointFormat* format = BlockFields::find(choice, "block_rq_requeue");
  if (format == nullptr) {
    return;
  }
  const auto handler = [this, fields = BlockFields(*format)](std::string_view payload,
                                                             const Moment&, Batch&) {
    if (const std::optional<BlockIo> io = fields.read(payload)) {
      requeued_.insert(io->range);
    }
  };
  ChosenTracepoint& tracepoint = choice.take(
      {.format = format, .handler = handler, .informs = {*start_probe_}, .in_any_task = true});
  if (done_probe_) {
    tracepoint.informs.push_back(*done_probe_);
  }
}

void IoProvider::choose_split(TracepointChoice& choice) {
  const TracepointFormat* format = BlockFields::find(choice, "block_split", "new_sector");
  if (format == nullptr || !done_probe_) {
    return;
  }
  const auto handler = [this, fields = BlockFields(*format)](std::string_view payload,
                                                             const Moment&, Batch&) {
    if (const std::optional<BlockIo> front = fields.read(payload)) {
      pending_.split(front->range);
    }
  };
  choice.take({.format = format, .handler = handler, .informs = {*done_probe_}});
}

void IoProvider::choose_completion(TracepointChoice& choice, const TracepointFormat* format,
                                   bool is_of_bio) {
  if (format == nullptr) {
    return;
  }
  const auto handler = [this, is_of_bio, fields = BlockFields(*format)](
                           std::string_view payload, const Moment& moment, Batch& batch) {
    if (const std::optional<BlockIo> io = fields.read(payload)) {
      on_completion({io->range, io->error, io->is_durable, is_of_bio}, io->flags, moment, batch);
    }
  };
  choice.take(
      {.format = format, .handler = handler, .probes = {*done_probe_}, .in_any_task = true});
}

void IoProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  follows_ = done_probe_ && filter[*done_probe_].is_enabled;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    arguments_[i] = filter.plan().argument_column(static_cast<int>(i));
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Column column = members[i].text != nullptr
                              ? filter.plan().string_column(members[i].name)
                              : filter.plan().integer_column(members[i].name);
    if (column) {
      planned_.emplace_back(column, i);
    }
  }
}

void IoProvider::on_start(BlockIo io, const Moment& moment, Batch& batch) {
  if (requeued_.extract(io.range) || pending_.take_rest(io.range, moment.thread.tid)) {
    return;
  }
  io.serial = ++serial_;
  io.tid = moment.thread.tid;
  if (follows_) {
    pending_.add(io);
  }
  io.flags |= b_busy;
  fire(*start_probe_, io, moment, batch);
}

void IoProvider::on_completion(const BlockCompletion& completion, int flags, const Moment& moment,
                               Batch& batch) {
  done_.clear();
  if (!pending_.complete(completion, done_) && is_system_wide_ && completion.range.count > 0) {
    // It began before the trace did.
    done_.push_back({.range = completion.range,
                     .serial = ++serial_,
                     .flags = flags,
                     .error = completion.error,
                     .failed_sectors = completion.error != 0 ? completion.range.count : 0});
  }
  for (BlockIo& io : done_) {
    io.flags |= b_done | (io.error != 0 ? b_error : 0);
    fire(*done_probe_, io, moment, batch);
  }
}

void IoProvider::fire(ProbeId probe, const BlockIo& io, const Moment& moment, Batch& batch) {
  if (!writer_->fire(probe, moment, batch)) {
    return;
  }
  const Device& device = devices_[io.range.device];
  batch.set(arguments_[0], identity(io, device));
  batch.set_missing(arguments_[1]);
  batch.set_missing(arguments_[2]);
  for (const auto& [column, index] : planned_) {
    if (members[index].text != nullptr) {
      batch.set_string(column, members[index].text(device));
    } else {
      batch.set(column, members[index].integer(io, device));
    }
  }
}

}  // namespace dtq
