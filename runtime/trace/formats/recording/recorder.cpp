#include "runtime/trace/formats/recording/recorder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/formats/recording/probe_describer.h"
#include "runtime/trace/formats/recording/stored_report.h"
#include "runtime/trace/formats/recording/writer.h"

namespace dtq::recording {
namespace {

// What the compiler asks a source's advice about, but for a probe's own fields.
constexpr std::array advised_topics = {
    "timestamp", "walltimestamp", "vtimestamp", "memory", "cpu",   "ppid",    "uid", "gid",
    "stack",     "ustack",        "syscall",    "proc",   "sched", "profile", "cpc", "io",
    "vminfo",    "sysinfo",       "lockstat",   "intr",   "event", "tcp"};

// Past this many, the answers so far are forgotten, and some are written twice.
constexpr std::size_t max_known_symbols = 200'000;

constexpr mode_t owner_only = S_IRUSR | S_IWUSR;

[[noreturn]] void fail(const std::string& path) {
  throw Error(fmt::format("cannot write to {}: {}", path, std::strerror(errno)));
}

// Writing to a named pipe or to /dev/null destroys nothing.
FileDescriptor open_existing(const std::string& path, bool may_overwrite,
                             std::optional<Draft>& draft) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status = {};
  if (!file || fstat(file.get(), &status) != 0) {
    fail(path);
  }
  if (!may_overwrite && (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))) {
    throw Error(fmt::format("{} exists; give --force to replace it", path));
  }
  if (status.st_size > 0 && !is_stream(path)) {
    return draft.emplace(path, owner_only).duplicate();
  }
  if (S_ISREG(status.st_mode) &&
      (fchmod(file.get(), owner_only) != 0 || ftruncate(file.get(), 0) != 0)) {
    fail(path);
  }
  return file;
}

// A recording holds paths and arguments, so only its owner may read the file. In place of one that
// exists, this opens `draft`.
OutputFile create_recording_file(const std::string& path, bool may_overwrite,
                                 std::optional<Draft>& draft) {
  const std::string name = path == "-" ? "standard output" : path;
  FileDescriptor file(
      path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                  : open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only));
  if (!file && errno == EEXIST) {
    file = open_existing(path, may_overwrite, draft);
  }
  if (!file) {
    fail(name);
  }
  if (isatty(file.get()) == 1) {
    throw Error(fmt::format("{} is a terminal; send a recording to a file or a pipe", name));
  }
  return {std::move(file), name};
}

class FileRecorder final : public Recorder {
 public:
  FileRecorder(std::unique_ptr<Source> source, RecordingOptions options,
               const SourceContext& context)
      : source_(std::move(source)), options_(std::move(options)), context_(context) {}

  const TraceInfo& info() const override { return source_->info(); }
  std::string advice(std::string_view missing) const override { return source_->advice(missing); }
  void configure(const Options& options) override { source_->configure(options); }
  void discover_field(std::string_view path) override { source_->discover_field(path); }

  bool discover(const ProbeName& pattern) override {
    const bool may_appear = source_->discover(pattern);
    may_grow_ |= may_appear;
    return may_appear;
  }

  void start(ProbeFilter& filter) override {
    source_->start(filter);
    plan_ = &filter.plan();
    probes_.emplace(context_.catalogue, filter);
    ProbeTable table;
    probes_->describe_new(table);
    writer_.emplace(create_recording_file(options_.path, options_.may_overwrite, draft_),
                    options_.compression, facts(), table);
    if (draft_ && !options_.can_be_repeated) {
      draft_->keep();
    }
  }

  // The instalment is held between reads, so a batch and the symbols asked for it stay together.
  bool read(Batch& batch) override {
    writer_->release();
    has_more_ = source_->read(batch);
    Instalment& instalment = writer_->hold();
    probes_->describe_new(instalment.probes);
    store_rows(batch, instalment);
    if (plan_->reads_symbols) {
      name_samples(batch);
    }
    store_report(context_.report, instalment);
    return has_more_;
  }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    Symbol symbol = source_->find_symbol(row, space, address);
    if (known_symbols_.size() >= max_known_symbols) {
      known_symbols_.clear();
    }
    const auto [known, is_new] = known_symbols_.try_emplace(code_address(row, space, address));
    if (is_new || known->second != symbol) {
      known->second = symbol;
      writer_->hold().symbols.push_back({known->first, row.time, symbol});
    }
    return symbol;
  }

  void finish() override {
    Instalment& instalment = writer_->hold();
    probes_->describe_all(instalment.probes);
    TraceReport report = context_.report;
    if (!info().is_live && (has_more_ || context_.stop.is_raised())) {
      report.add_notice(Notice::gap(
          "conversion-stopped", "the recording was ended before all of its input had been read"));
    }
    store_report(report, instalment);
    writer_->finish();
    if (draft_ && (info().is_live || !context_.stop.is_raised())) {
      draft_->commit();
    } else if (draft_ && !options_.can_be_repeated) {
      context_.report.add_notice(Notice::remark("set-aside", "{}", draft_->whereabouts()));
    }
  }

 private:
  Facts facts() const {
    Facts facts = {.info = info(), .may_grow = may_grow_, .advice = options_.advice};
    facts.has_lines = plan_->reads_lines;
    if (info().is_live || (!plan_->open_column && !info().tracer)) {
      facts.info.tracer = {getpid(), getppid(), getuid(), getgid()};
    }
    // A live plan is open only to the fields of probes that appear during the run.
    const bool has_everything =
        plan_->open_column && !info().is_live &&
        std::ranges::count(plan_->enablings, ProbeName(), &Enabling::pattern) > 0;
    for (const Enabling& enabling : plan_->enablings) {
      if (!has_everything && std::ranges::count(facts.descriptions, enabling.pattern) == 0) {
        facts.descriptions.push_back(enabling.pattern);
      }
    }
    const std::string general = source_->advice("");
    if (!general.empty()) {
      facts.advice.try_emplace("", general);
    }
    for (const char* topic : advised_topics) {
      if (const std::string text = source_->advice(topic);
          !text.empty() && text != general && (has_everything || is_about_time(topic))) {
        facts.advice.try_emplace(topic, text);
      }
    }
    return facts;
  }

  // No plan leaves these out.
  static bool is_about_time(std::string_view topic) {
    return topic == "timestamp" || topic == "walltimestamp";
  }

  void store_rows(const Batch& batch, Instalment& instalment) {
    bool has_rows = false;
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (const Selection* kept = probes_->select(batch.rows()[row].probe, instalment.probes)) {
        instalment.chunk.add(batch, row, *kept, probes_->fields(), context_.strings);
        has_rows = true;
      }
    }
    if (batch.origin && (has_rows || batch.watermark != watermark_)) {
      instalment.chunk.advance(*batch.origin, batch.watermark);
      watermark_ = batch.watermark;
    }
  }

  // A sample has the kernel's program counter in arg0 and the process's in arg1.
  void name_samples(const Batch& batch) {
    const std::array columns = {std::pair(plan_->argument_column(0), AddressSpace::kernel),
                                std::pair(plan_->argument_column(1), AddressSpace::user)};
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Row& row = batch.rows()[i];
      const std::string_view provider = context_.catalogue[row.probe].name.provider;
      if (provider != "profile" && provider != "cpc") {
        continue;
      }
      for (const auto& [column, space] : columns) {
        if ((column.mask() & ~row.missing) != 0 && batch.values(i)[column.index()] != 0) {
          find_symbol(row, space, static_cast<std::uint64_t>(batch.values(i)[column.index()]));
        }
      }
    }
  }

  void store_report(const TraceReport& report, Instalment& instalment) {
    if (std::string encoded = encode(report); encoded != stored_report_) {
      stored_report_ = encoded;
      instalment.report = std::move(encoded);
    }
  }

  std::unique_ptr<Source> source_;
  RecordingOptions options_;
  SourceContext context_;
  std::optional<Draft> draft_;
  bool may_grow_ = false;
  bool has_more_ = true;
  const CapturePlan* plan_ = nullptr;
  std::optional<ProbeDescriber> probes_;
  std::optional<Time> watermark_;
  std::map<CodeAddress, Symbol> known_symbols_;
  std::string stored_report_ = encode(TraceReport());
  std::optional<Writer> writer_;
};

}  // namespace
}  // namespace dtq::recording

namespace dtq {

std::unique_ptr<Recorder> make_recorder(std::unique_ptr<Source> source, RecordingOptions options,
                                        const SourceContext& context) {
  return std::make_unique<recording::FileRecorder>(std::move(source), std::move(options), context);
}

}  // namespace dtq
