#include "driver/parts/partial_file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "driver/parts/stored.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/formats/recording/block.h"

namespace dtq::parts {
namespace {

using namespace recording;

constexpr std::string_view magic =
    "\x89"
    "DTQPRT\n";
constexpr std::uint32_t partial_version = 2;
constexpr std::size_t block_bytes = std::size_t{16} << 20;

std::string content_of(const PartialState& state) {
  std::string out;
  put(out, state.request, state.request.libraries);
  state.probes.encode(out);
  state.aggregations.encode(out);
  put(out, state.assertions, state.doubts, state.inputs, state.left_out, state.has_events,
      state.exit_status.value_or(0));
  for (const Assertion& assertion : state.assertions) {
    put(out, assertion.name);
  }
  put(out, state.integer_uses);
  return out;
}

std::unique_ptr<PartialState> state_of(std::string_view content, std::uint32_t version) {
  ByteReader in(content);
  auto state = std::make_unique<PartialState>();
  take(in, state->request);
  if (version > 1) {
    take(in, state->request.libraries);
  }
  state->probes.decode(in);
  state->aggregations.decode(in, version);
  take(in, state->assertions);
  for (std::size_t left = in.count(); left > 0; --left) {
    Doubt& doubt = state->doubts.emplace_back();
    version == 1 ? take(in, doubt.kind, doubt.text) : take(in, doubt);
  }
  int status = 0;
  take(in, state->inputs, state->left_out, state->has_events, status);
  for (std::size_t i = 0; version > 1 && i < state->assertions.size(); ++i) {
    take(in, state->assertions[i].name);
  }
  state->lacks_integer_uses = version == 1;
  if (version > 1) {
    take(in, state->integer_uses);
  }
  state->exit_status = status != 0 ? std::optional(status) : std::nullopt;
  return state;
}

std::string unpack_blocks(std::string_view rest) {
  constexpr std::size_t header_bytes = 12;
  BlockUnpacker unpacker;
  std::string content;
  while (true) {
    ByteReader header(rest);
    const BlockInfo block = {header.fixed(4), header.fixed(4), header.fixed(4)};
    rest.remove_prefix(header_bytes);
    if (block.size == 0) {
      if (!rest.empty()) {
        malformed("something follows its end");
      }
      return content;
    }
    if (block.stored_size > rest.size() || block.size > block_bytes) {
      malformed("a part ends too soon");
    }
    content += unpacker.unpack(block, std::string(rest.substr(0, block.stored_size)));
    rest.remove_prefix(block.stored_size);
  }
}

}  // namespace

std::string encode_partial(const PartialState& state) {
  const std::string content = content_of(state);
  std::string out(magic);
  put_fixed(out, partial_version, 4);
  const auto put_header = [&](const BlockInfo& block) {
    for (const std::uint32_t field : {block.stored_size, block.size, block.checksum}) {
      put_fixed(out, field, 4);
    }
  };
  BlockPacker packer(3);
  for (std::size_t done = 0; done < content.size(); done += block_bytes) {
    std::string stored;
    put_header(packer.pack(std::string_view(content).substr(done, block_bytes), stored));
    out += stored;
  }
  put_header({});
  return out;
}

std::unique_ptr<PartialState> decode_partial(std::string_view bytes) {
  if (!bytes.starts_with(magic)) {
    throw Error("it is no file of --partial; traces are read with --each");
  }
  try {
    const std::uint32_t version = ByteReader(bytes.substr(magic.size())).fixed(4);
    if (version < 1 || version > partial_version) {
      throw Error(fmt::format("it has version {} of the format, and needs a later dtq", version));
    }
    return state_of(unpack_blocks(bytes.substr(magic.size() + 4)), version);
  } catch (const Malformed& damage) {
    throw Error(fmt::format("it is damaged: {}", damage.what()));
  }
}

std::unique_ptr<PartialState> read_partial(const std::string& path) {
  const StopRequest never;
  Input input(path, never);
  // What is no such file may be a huge trace.
  if (input.fill(magic.size()) && input.window().starts_with(magic)) {
    while (input.fill(2 * input.window().size())) {
    }
  }
  return decode_partial(input.window());
}

void require_replaceable(const std::string& path) {
  if (path != "-") {
    require_own_kind(path, magic, "file of --partial");
  } else if (isatty(STDOUT_FILENO) == 1) {
    throw Error("standard output is a terminal; send the state to a file or a pipe");
  }
}

void write_partial(const std::string& path, const PartialState& state) {
  const auto write = [&](OutputFile& file) {
    file.text() = encode_partial(state);
    file.flush();
  };
  if (path == "-") {
    OutputFile output("");
    write(output);
  } else {
    // Keys hold paths and arguments, as a recording does.
    replace_file(path, S_IRUSR | S_IWUSR, write);
  }
}

}  // namespace dtq::parts
