#include "driver/mpi/harvest.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "compiler/source/diagnostic.h"
#include "driver/parts/partial_file.h"

namespace dtq::mpi {
namespace {

using namespace recording;
using Message = std::pair<Severity, std::string>;

void put_message(std::string& out, const Message& message) {
  put_number(out, static_cast<std::uint64_t>(message.first));
  put_string(out, message.second);
}

Message take_message(ByteReader& in) {
  return {static_cast<Severity>(in.number()), std::string(in.string())};
}

std::string encode(const Harvest& harvest) {
  std::string out;
  put_number(out, harvest.failure ? 1 : 0);
  if (harvest.failure) {
    put_message(out, *harvest.failure);
    return out;
  }
  put_number(out, harvest.transcripts.size());
  for (const parts::Transcript& transcript : harvest.transcripts) {
    put_string(out, transcript.output);
    put_number(out, transcript.messages.size());
    for (const Message& message : transcript.messages) {
      put_message(out, message);
    }
  }
  put_string(out, parts::encode_partial(*harvest.state));
  return out;
}

void add_encoded(std::string_view bytes, Harvest& harvest) {
  ByteReader in(bytes);
  if (in.number() != 0) {
    harvest.failure = take_message(in);
    return;
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    parts::Transcript& transcript = harvest.transcripts.emplace_back();
    transcript.output = in.string();
    transcript.messages.resize(in.count());
    std::ranges::generate(transcript.messages, [&] { return take_message(in); });
  }
  harvest.state->merge(*parts::decode_partial(in.string()));
}

// A rank that threw would leave the others waiting.
template <typename Step>
void keep_failure(Harvest& harvest, Step step) {
  try {
    step();
  } catch (const CompileError& error) {
    harvest.failure = {Severity::diagnostic, error.what()};
  } catch (const std::exception& error) {
    harvest.failure = {Severity::error, error.what()};
  }
}

}  // namespace

std::vector<std::vector<std::string>> deal(const std::vector<std::string>& inputs, int ranks) {
  // Compiling for an input costs about as much as reading this many bytes.
  constexpr double fixed_cost = 1 << 20;
  std::vector<double> costs;
  for (const std::string& input : inputs) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(input, failure);
    costs.push_back(fixed_cost + (failure ? 0 : static_cast<double>(size)));
  }
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  std::vector<std::vector<std::string>> hands(ranks);
  double before = 0;
  for (std::size_t i = 0; i < inputs.size(); before += costs[i++]) {
    const auto rank = static_cast<int>((before + (costs[i] / 2)) / total * ranks);
    hands[std::min(rank, ranks - 1)].push_back(inputs[i]);
  }
  return hands;
}

Harvest work_on(const parts::GatherRequest& request, const std::vector<std::string>& inputs) {
  Harvest harvest;
  keep_failure(harvest, [&] {
    harvest.state =
        parts::gather_each(request, inputs, StopRequest(), [&](parts::Transcript transcript) {
          harvest.transcripts.push_back(std::move(transcript));
        });
  });
  return harvest;
}

void reduce(const Ranks& ranks, Harvest& own) {
  for (int distance = 1; distance < ranks.count(); distance *= 2) {
    if (ranks.own() % (2 * distance) != 0) {
      Ranks::send(ranks.own() - distance, encode(own));
      return;
    }
    if (ranks.own() + distance < ranks.count()) {
      const std::string bytes = Ranks::receive(ranks.own() + distance);
      if (!own.failure) {
        keep_failure(own, [&] { add_encoded(bytes, own); });
      }
    }
  }
}

}  // namespace dtq::mpi
