#include "runtime/trace/formats/kernel/decoder_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"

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

[[noreturn]] void run_decoder(const std::function<void(Sender&)>& decode, int fd) {
  isolate();
  Sender sender(fd);
  try {
    decode(sender);
    sender.finish("");
  } catch (const std::exception& failure) {
    sender.finish(failure.what());
  }
  _exit(0);
}

class DecoderProcess : public Reader {
 public:
  DecoderProcess(std::string library, pid_t pid, FileDescriptor pipe, const StopRequest& stop)
      : library_(std::move(library)), pid_(pid), pipe_(std::move(pipe)), stop_(&stop) {}
  DecoderProcess(const DecoderProcess&) = delete;
  DecoderProcess& operator=(const DecoderProcess&) = delete;
  ~DecoderProcess() override { end(); }

  ReadStatus read(EventStore& store) override;

 private:
  int end();
  void conclude(EventStore& store);

  std::string library_;
  pid_t pid_;
  FileDescriptor pipe_;
  const StopRequest* stop_;
  Receiver receiver_;
  std::string unread_;
};

// Gives the signal that ended it.
int DecoderProcess::end() {
  int status = 0;
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
  }
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

ReadStatus DecoderProcess::read(EventStore& store) {
  constexpr std::size_t read_size = std::size_t{64} << 10;
  if (stop_->is_raised()) {
    end();
    return ReadStatus::ended;
  }
  if (!stop_->wait_for(pipe_.get(), std::nullopt)) {
    return ReadStatus::ready;
  }
  const std::size_t kept = unread_.size();
  unread_.resize(kept + read_size);
  const ssize_t count = ::read(pipe_.get(), unread_.data() + kept, read_size);
  const bool has_ended = count == 0 || (count < 0 && errno != EINTR);
  unread_.resize(kept + (count > 0 ? static_cast<std::size_t>(count) : 0));
  unread_.erase(0, receiver_.receive(unread_, store));
  if (!has_ended && !receiver_.failure()) {
    return ReadStatus::ready;
  }
  conclude(store);
  return ReadStatus::ended;
}

void DecoderProcess::conclude(EventStore& store) {
  const int signal = end();
  const std::string failure = receiver_.failure().value_or(fmt::format(
      "it is damaged, and {} {} on it", library_, signal == SIGPROF ? "hangs" : "crashes"));
  if (failure.empty()) {
    return;
  }
  if (store.event_count() == 0) {
    throw Error(fmt::format("cannot read {}: {}", store.input(), failure));
  }
  store.report_loss(Loss::records_damaged, fmt::format("after event {}", store.event_count()),
                    failure, 0);
}

}  // namespace

std::unique_ptr<Reader> start_decoder(std::string library,
                                      const std::function<void(Sender&)>& decode,
                                      const StopRequest& stop) {
  std::array<int, 2> ends = {-1, -1};
  const pid_t pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  FileDescriptor reading(ends[0]);
  const FileDescriptor writing(ends[1]);
  if (pid < 0) {
    throw Error(fmt::format("cannot start a process for {}: {}", library, std::strerror(errno)));
  }
  if (pid == 0) {
    close(reading.get());
    run_decoder(decode, writing.get());
  }
  return std::make_unique<DecoderProcess>(std::move(library), pid, std::move(reading), stop);
}

}  // namespace dtq::kernel
