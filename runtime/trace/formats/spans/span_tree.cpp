// In Zipkin, the client and the server of one call may share an id. The server is then the child of
// the client, and the parent of those spans of its own service that name the id.
#include "runtime/trace/formats/spans/span_tree.h"

#include <boost/container_hash/hash.hpp>

#include <limits>

#include "runtime/base/input/scanning.h"
#include "runtime/base/text_hash.h"

namespace dtq::spans {
namespace {

// Some programs leave out the zeros with which an id begins.
std::string_view plain(std::string_view id) {
  take_while(id, [](char c) { return c == '0'; });
  return id;
}

// One call would only mix their sum, and so take span 1 of trace 2 for span 2 of trace 1.
std::uint64_t combined(std::uint64_t first, std::uint64_t second) {
  std::size_t hash = 0;
  boost::hash_combine(hash, first);
  boost::hash_combine(hash, second);
  return hash;
}

std::uint64_t key_for(std::string_view trace, std::string_view id) {
  const std::string_view digits = plain(id);
  return digits.empty() ? 0 : combined(TextHash()(plain(trace)), TextHash()(digits));
}

}  // namespace

void SpanTree::add(const Ids& ids, std::uint32_t service, bool is_server) {
  nodes_.push_back(
      {key_for(ids.trace, ids.span), key_for(ids.trace, ids.parent), service, is_server});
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
  set_depths_and_roots();
  return orphans;
}

// Where parents go round in a circle, the last span of it becomes a root.
void SpanTree::set_depths_and_roots() {
  constexpr std::uint32_t on_the_way = std::numeric_limits<std::uint32_t>::max();
  roots_.resize(size());
  std::vector<Serial> way;
  for (Serial first = 1; first <= size(); ++first) {
    Serial above = first;
    for (; above != 0 && depth(above) == 0; above = parent(above)) {
      way.push_back(above);
      nodes_[above - 1].depth = on_the_way;
    }
    if (above != 0 && depth(above) == on_the_way) {
      above = nodes_[way.back() - 1].parent = 0;
    }
    for (; !way.empty(); way.pop_back()) {
      const Serial span = way.back();
      nodes_[span - 1].depth = above == 0 ? 1 : depth(above) + 1;
      roots_[span - 1] = above == 0 ? span : root(above);
      above = span;
    }
  }
}

}  // namespace dtq::spans
