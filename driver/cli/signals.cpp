#include "driver/cli/signals.h"

#include <atomic>
#include <csignal>

namespace dtq {
namespace {

// A signal handler has no other way to it.
std::atomic<StopRequest*>& stop_target() {
  static std::atomic<StopRequest*> request = nullptr;
  return request;
}

}  // namespace

StopOnSignal::StopOnSignal(StopRequest& stop) {
  stop_target() = &stop;
  struct sigaction action = {};
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  action.sa_handler = [](int) {
    if (StopRequest* request = stop_target()) {
      request->raise();
    }
  };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

StopOnSignal::~StopOnSignal() {
  stop_target() = nullptr;
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace dtq
