#include "runtime/trace/formats/kernel/decoder_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <optional>
#include <span>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/stop_request.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::kernel {
namespace {

void isolate() {
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGPROF, SIGTERM}) {
    std::signal(number, SIG_DFL);
  }
  // Ctrl-C is for dtq, which then ends this process.
  std::signal(SIGINT, SIG_IGN);
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(nowhere.get(), STDOUT_FILENO);
  dup2(nowhere.get(), STDERR_FILENO);
}

[[noreturn]] void run_decoder(const std::function<void(Sender&)>& decode, int fd,
                              Contents& contents) {
  isolate();
  Sender sender(fd, contents);
  try {
    decode(sender);
    sender.finish("");
  } catch (const std::exception& failure) {
    sender.finish(failure.what());
  }
  _exit(0);
}

class DecoderProcess final : public Reader, EventDecoder {
 public:
  DecoderProcess(std::string library, pid_t pid, FileDescriptor pipe, const SourceContext& context)
      : library_(std::move(library)),
        pid_(pid),
        pipe_(std::move(pipe)),
        stop_(&context.stop),
        report_(&context.report) {}
  DecoderProcess(const DecoderProcess&) = delete;
  DecoderProcess& operator=(const DecoderProcess&) = delete;
  ~DecoderProcess() override { end(); }

  EventDecoder& decoder() override { return *this; }

 private:
  ReadStatus decode(EventBlock& events, std::uint64_t /*until*/) override {
    constexpr MessageLength longest = MessageLength{256} << 20;
    const bool has_message = read_exactly(sizeof(MessageLength)) &&
                             read_exactly(std::min(load<MessageLength>(bytes_.bytes()), longest));
    const std::optional<std::string> failure =
        has_message ? receive(bytes_.bytes(), contents, *report_, events) : std::nullopt;
    event_count_ += events.size();
    if (has_message && !failure) {
      return ReadStatus::ready;
    }
    conclude(stop_->is_raised() ? "" : failure);
    return ReadStatus::ended;
  }

  // False if the process has ended, or dtq is to stop.
  bool read_exactly(std::size_t size) {
    bytes_.clear();
    for (std::span<char> rest(bytes_.extend(size), size); !rest.empty() && !stop_->is_raised();) {
      if (stop_->wait_for(pipe_.get(), std::nullopt)) {
        const ssize_t count = ::read(pipe_.get(), rest.data(), rest.size());
        if (count == 0 || (count < 0 && errno != EINTR)) {
          return false;
        }
        rest = rest.subspan(count < 0 ? 0 : static_cast<std::size_t>(count));
      }
    }
    return !stop_->is_raised();
  }

  // Gives the signal that ended it.
  int end() {
    int status = 0;
    if (pid_ != 0) {
      kill(pid_, SIGKILL);
      while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
      }
      pid_ = 0;
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

  void conclude(const std::optional<std::string>& told) {
    const int signal = end();
    const std::string failure = told.value_or(fmt::format(
        "it is damaged, and {} {} on it", library_, signal == SIGPROF ? "hangs" : "crashes"));
    if (failure.empty()) {
      return;
    }
    if (event_count_ == 0) {
      throw Error(fmt::format("cannot read {}: {}", contents.name, failure));
    }
    report_->add_loss(Loss::records_damaged, contents.name,
                      fmt::format("after event {}", event_count_), failure, 0);
  }

  std::string library_;
  pid_t pid_;
  FileDescriptor pipe_;
  const StopRequest* stop_;
  TraceReport* report_;
  ByteBuffer bytes_;
  std::uint64_t event_count_ = 0;
};

}  // namespace

std::unique_ptr<Reader> start_decoder(std::string library, Contents contents,
                                      const std::function<void(Sender&)>& decode,
                                      const SourceContext& context) {
  std::array<int, 2> ends = {-1, -1};
  const pid_t pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  FileDescriptor reading(ends[0]);
  const FileDescriptor writing(ends[1]);
  if (pid < 0) {
    throw Error(fmt::format("cannot start a process for {}: {}", library, std::strerror(errno)));
  }
  if (pid == 0) {
    close(reading.get());
    run_decoder(decode, writing.get(), contents);
  }
  // With room for a few messages, neither process waits for the other.
  fcntl(reading.get(), F_SETPIPE_SZ, 1 << 20);
  auto reader =
      std::make_unique<DecoderProcess>(std::move(library), pid, std::move(reading), context);
  // Both libraries merge their streams by time.
  expect_order(contents, context);
  reader->contents = std::move(contents);
  return reader;
}

}  // namespace dtq::kernel
