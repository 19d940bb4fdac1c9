#include "runtime/trace/formats/chrome_json/trace_profiles.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "runtime/trace/formats/cpuprofile/cpu_profile.h"
#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::chrome {
namespace {

using Kind = ProfilePiece::Kind;

void read_piece(std::string event, profiles::CpuProfile& profile) {
  const std::size_t size = event.size();
  event.resize(size + Input::padding);
  documents::JsonCursor json({event.data(), size});
  json.members([&](std::string_view key) {
    if (key == "args") {
      json.members([&](std::string_view argument) {
        if (argument == "data") {
          profile.read(json);
        }
      });
    }
  });
}

}  // namespace

// Each sample is a record of its own, so there are never too many for profile-N.
TraceProfiles::TraceProfiles(Contents& contents, const SourceContext& context, std::int64_t shift)
    : contents_(&contents),
      report_(&context.report),
      shift_(shift),
      writer_(contents, context),
      type_(writer_.offer_samples(0)) {}

void TraceProfiles::add(std::string_view id, ProfilePiece piece) {
  const std::int32_t pid = contents_->tracks[piece.track].pid;
  const std::string key(piece.kind == Kind::whole ? "whole" : id);
  pieces_[{pid, key}].push_back(std::move(piece));
}

// A head's own `startTime` can be by another clock than the trace's.
profiles::CallTree TraceProfiles::decode(std::span<ProfilePiece> pieces) {
  const ProfilePiece& first = pieces.front();
  if (first.kind == Kind::chunk) {
    contents_->notice(*report_, Notice::gap("profile-head-missing",
                                            "it lacks the `Profile` event of some samples, so "
                                            "their thread and their times are not exact"));
  }
  profiles::CpuProfile profile(first.time, shift_);
  for (ProfilePiece& piece : pieces.subspan(first.kind == Kind::head ? 1 : 0)) {
    try {
      read_piece(std::move(piece.json), profile);
    } catch (const documents::Damage& damage) {
      report_->add_loss(Loss::records_damaged, contents_->name,
                        fmt::format("byte {}", piece.offset), damage.what(), 0);
    }
    profile.end_piece(contents_->name, *report_);
  }
  profiles::CallTree tree = std::move(profile).finish(contents_->name, *report_);
  tree.threads[0].task = {track_pid, static_cast<std::int32_t>(first.track)};
  return tree;
}

// An id can be used again, as it is in traces that have been joined.
void TraceProfiles::decode_next() {
  std::vector<ProfilePiece> pieces = std::move(pieces_.extract(pieces_.begin()).mapped());
  std::ranges::sort(pieces, {}, [](const ProfilePiece& piece) {
    return std::tuple(piece.time, piece.kind, piece.offset);
  });
  const auto begins_one = [](const ProfilePiece& piece) { return piece.kind != Kind::chunk; };
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto last = std::find_if(first + 1, pieces.end(), begins_one);
    if (profiles::CallTree tree = decode({first, last}); tree.is_timed) {
      trees_.push_back(std::move(tree));
    }
    first = last;
  }
}

bool TraceProfiles::add_samples(EventBlock& events) {
  const std::size_t enough = events.events().size() + (std::size_t{256} << 10);
  while (trees_.empty() && !pieces_.empty()) {
    decode_next();
  }
  if (trees_.empty()) {
    return false;
  }
  const profiles::CallTree& tree = trees_.back();
  const profiles::CallTree::Thread& thread = tree.threads[0];
  for (; next_ < thread.samples.size() && events.events().size() < enough; ++next_) {
    const profiles::CallTree::Sample& sample = thread.samples[next_];
    stack_.begin(writer_.wants_stacks());
    tree.spell(sample.node, stack_);
    writer_.add_sample({sample.time, thread.task, stack_.text(), 1, sample.weight, thread.unit},
                       events);
    if (writer_.has_firings()) {
      writer_.add_firings(events);
    }
  }
  if (next_ == thread.samples.size()) {
    trees_.pop_back();
    next_ = 0;
  }
  return true;
}

}  // namespace dtq::chrome
