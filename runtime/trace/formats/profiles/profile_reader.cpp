#include "runtime/trace/formats/profiles/profile_reader.h"

namespace dtq::profiles {

ProfileReader::ProfileReader(Input input, const SourceContext& context, std::string format)
    : input_(std::move(input)), report_(&context.report), writer_(contents, context) {
  contents.name = input_.name();
  contents.info.format = std::move(format);
  contents.arrival = Arrival::as_read;
}

std::string ProfileReader::advice(std::string_view missing) const {
  if (missing == "timestamp" || missing == "walltimestamp") {
    return contents.info.has_timestamps ? "its times count from a start that it does not give"
                                        : "it does not say when a sample was taken";
  }
  if (missing == "stack") {
    return "all the frames of a profile are in ustack()";
  }
  return missing.starts_with("args") || missing == "event" || missing == "profile"
             ? ""
             : "a profile has only profile-N and event::: probes";
}

void ProfileReader::set_timed() {
  contents.info.has_timestamps = true;
  contents.arrival = Arrival::unsorted;
}

ReadStatus ProfileReader::decode(EventBlock& events, std::uint64_t /*until*/) {
  constexpr std::size_t block_size = std::size_t{256} << 10;
  constexpr int most_steps = 1024;
  for (int step = 0; step < most_steps && events.events().size() < block_size; ++step) {
    if (writer_.has_firings()) {
      writer_.add_firings(events);
    } else if (!read_next(events)) {
      if (input_.damage()) {
        report_->add_loss(Loss::input_truncated, input_.name(), "", *input_.damage(), 0);
      }
      return ReadStatus::ended;
    }
  }
  return ReadStatus::ready;
}

}  // namespace dtq::profiles
