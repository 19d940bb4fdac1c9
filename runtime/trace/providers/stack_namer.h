// Names the frames of an event's stacks, in whichever form the event has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/stack_text.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/symbols/python_stack.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq {

class StackNamer {
 public:
  StackNamer(const RowWriter& rows, symbols::Symbolizer& symbolizer)
      : rows_(&rows),
        symbolizer_(&symbolizer),
        python_(symbolizer, rows.source().report),
        if_absent_(rows.contents().info.is_live ? "" : unknown_frame) {}

  // Each gives a text that the batch keeps.
  Word kernel_stack(const Event& event);
  Word user_stack(const Event& event, const Moment& moment);

 private:
  // A program has few hot chains of calls, and naming one takes several look-ups for each frame.
  struct KnownChain {
    // A pid, or for the kernel the event's kind, less than 0.
    std::int32_t owner = 0;
    // See Symbolizer::changes().
    std::uint64_t changes = ~std::uint64_t{0};
    std::string chain;
    std::string stack;
    // The batch has the stack, as long as it is this turn of the RowWriter's.
    std::uint64_t turn = 0;
    Word text = 0;
  };

  template <typename Name>
  Word recall(std::string_view chain, std::int32_t owner, Name name);

  const RowWriter* rows_;
  symbols::Symbolizer* symbolizer_;
  symbols::PythonStack python_;
  // A live back end leaves out a stack that is empty. A recording leaves out one that it lacks.
  std::string_view if_absent_;
  static constexpr std::size_t places = 2048;
  // Each chain has one place, which it takes from any other.
  std::vector<KnownChain> chains_;
};

}  // namespace dtq
