#include <algorithm>
#include <filesystem>
#include <numeric>

#include "driver/parts/partial_file.h"
#include "driver/parts/parts.h"
#include "driver/parts/stored.h"

namespace dtq::parts {
namespace {

// What a run of neighbouring members has made of its inputs.
struct Harvest {
  std::vector<Transcript> transcripts;
  std::unique_ptr<PartialState> state = std::make_unique<PartialState>();
  // Not empty if the whole run is in vain.
  std::string failure;
  bool is_compile_error = false;
};

// A member that threw would leave the others waiting.
void keep_failure(Harvest& harvest, const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    harvest.failure = error.what();
    harvest.is_compile_error = dynamic_cast<const CompileError*>(&error) != nullptr;
  }
}

// Each member gets a stretch of the inputs, with about the same number of bytes.
std::vector<std::vector<std::string>> deal(const std::vector<std::string>& inputs, int members) {
  // Compiling for an input costs about as much as reading this many bytes.
  constexpr double fixed_cost = 1 << 20;
  std::vector<double> costs;
  for (const std::string& input : inputs) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(input, failure);
    costs.push_back(fixed_cost + (failure ? 0 : static_cast<double>(size)));
  }
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  std::vector<std::vector<std::string>> hands(members);
  double before = 0;
  for (std::size_t i = 0; i < inputs.size(); before += costs[i++]) {
    const auto member = static_cast<int>((before + (costs[i] / 2)) / total * members);
    hands[std::min(member, members - 1)].push_back(inputs[i]);
  }
  return hands;
}

void add_encoded(std::string_view bytes, Harvest& harvest) {
  recording::ByteReader in(bytes);
  std::string state;
  take(in, harvest.failure, harvest.is_compile_error, harvest.transcripts, state);
  harvest.state->merge(*decode_partial(state));
}

// All members merge in a tree that keeps their order, and the first is left with everything.
Harvest work(const Team& team, const GatherRequest& request) {
  Harvest own;
  keep_failure(own, [&] {
    own.state = gather_each(request, StopRequest(), [&](const Transcript& transcript) {
      own.transcripts.push_back(transcript);
    });
  });
  for (int distance = 1; distance < team.count; distance *= 2) {
    if (team.own % (2 * distance) != 0) {
      std::string message;
      put(message, own.failure, own.is_compile_error, own.transcripts, encode_partial(*own.state));
      team.send(team.own - distance, message);
      break;
    }
    if (team.own + distance < team.count) {
      const std::string message = team.receive(team.own + distance);
      if (own.failure.empty()) {
        keep_failure(own, [&] { add_encoded(message, own); });
      }
    }
  }
  return own;
}

}  // namespace

std::unique_ptr<PartialState> lead(const Team& team, GatherRequest request,
                                   const Reporter& report) {
  // The members are the parallelism, unless -j says otherwise.
  request.script.options.insert(request.script.options.begin(), "jobs=1");
  const auto hands = deal(request.origin.traces, team.count);
  for (int member = 1; member < team.count; ++member) {
    std::string message;
    put(message, request.script, hands[member]);
    team.send(member, message);
  }
  request.origin.traces = hands[0];
  Harvest all = work(team, request);
  if (!all.failure.empty()) {
    all.is_compile_error ? throw CompileError(all.failure) : throw Error(all.failure);
  }
  std::ranges::for_each(all.transcripts, report);
  return std::move(all.state);
}

void follow(const Team& team, GatherRequest request) {
  if (const std::string message = team.receive(0); !message.empty()) {
    recording::ByteReader in(message);
    request.origin.traces.clear();
    take(in, request.script, request.origin.traces);
    work(team, request);
  }
}

}  // namespace dtq::parts
