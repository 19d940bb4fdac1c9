// In Zipkin, the client and the server of one call may share an id. The server is then the child of
// the client, and the parent of those spans of its own service that name the id.
#include "runtime/trace/formats/spans/span_tree.h"

#include <boost/container_hash/hash.hpp>

#include <limits>

#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/base/text_hash.h"

namespace dtq::spans {
namespace {

// Some programs leave out the zeros with which an id begins, and some write capitals.
std::string plain(std::string_view id) {
  take_while(id, [](char c) { return c == '0'; });
  return lower_case(id);
}

std::uint64_t combined(std::size_t hash, std::uint64_t more) {
  boost::hash_combine(hash, more);
  return hash;
}

std::uint64_t key_for(std::string_view trace, std::string_view id) {
  const std::string digits = plain(id);
  return digits.empty() ? 0 : combined(TextHash()(plain(trace)), TextHash()(digits));
}

}  // namespace

void SpanTree::add(const Span& span, std::uint32_t service) {
  nodes_.push_back({key_for(span.trace, span.id), key_for(span.trace, span.parent), service,
                    span.attributes.find(kind_key) == "server"});
}

SpanTree::Serial SpanTree::find(std::uint64_t key) const {
  const auto found = key == 0 ? serials_.end() : serials_.find(key);
  return found == serials_.end() ? 0 : found->second;
}

SpanTree::Serial SpanTree::find_parent(const Node& node) const {
  if (const Serial client = node.is_server ? find(node.key) : 0;
      client != 0 && !nodes_[client - 1].is_server) {
    return client;
  }
  const Serial server = node.parent_key == 0 ? 0 : find(combined(node.parent_key, node.service));
  return server != 0 ? server : find(node.parent_key);
}

std::uint64_t SpanTree::link() {
  serials_.reserve(nodes_.size());
  for (const bool servers : {false, true}) {
    for (Serial serial = 1; serial <= size(); ++serial) {
      const Node& node = nodes_[serial - 1];
      if (node.is_server == servers && !serials_.try_emplace(node.key, serial).second && servers) {
        serials_.try_emplace(combined(node.key, node.service), serial);
      }
    }
  }
  std::uint64_t orphans = 0;
  for (Node& node : nodes_) {
    node.parent = find_parent(node);
    orphans += node.parent == 0 && node.parent_key != 0 ? 1 : 0;
  }
  serials_ = {};
  set_depths();
  return orphans;
}

// Where parents go round in a circle, the last span of it becomes a root.
void SpanTree::set_depths() {
  constexpr std::uint32_t on_the_way = std::numeric_limits<std::uint32_t>::max();
  std::vector<Node*> way;
  for (Serial first = 1; first <= size(); ++first) {
    Serial above = first;
    for (; above != 0 && depth(above) == 0; above = parent(above)) {
      way.emplace_back(&nodes_[above - 1])->depth = on_the_way;
    }
    if (above != 0 && depth(above) == on_the_way) {
      above = way.back()->parent = 0;
    }
    std::uint32_t level = above == 0 ? 0 : depth(above);
    for (; !way.empty(); way.pop_back()) {
      way.back()->depth = ++level;
    }
  }
}

}  // namespace dtq::spans
