// The Source behind perf script text, ftrace text, trace.dat and CTF. Each of those is a Reader.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/input/line_reader.h"
#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/model/source.h"

namespace dtq::kernel {

class Reader {
 public:
  virtual ~Reader() = default;

  // Adds some events to the store. Says `pending` once before each wait for a pipe. Throws Error.
  virtual ReadStatus read(EventStore& store) = 0;

  // The pipe from which it reads as things happen, if any.
  virtual const Input* stream() const { return nullptr; }
  // The pipe has fallen silent: adds the event that it holds in case more lines belong to it.
  virtual void rest(EventStore& /*store*/) {}
  // From here on, events may be decoded on other threads.
  virtual void share_work(std::size_t /*jobs*/) {}
};

struct TraceType {
  // For messages: "ftrace text".
  std::string_view name;
  // As Source::advice() gives it, by what is missing. It must outlive the source.
  std::span<const std::pair<std::string_view, std::string_view>> advice;
};

// `input` names the trace in messages.
std::unique_ptr<Source> open_source(std::string input, const TraceType& type,
                                    std::unique_ptr<Reader> reader, const SourceContext& context);

}  // namespace dtq::kernel
