// Finds the parent of each span, which may be anywhere in the file. It keeps only hashes of ids.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

namespace dtq::spans {

class SpanTree {
 public:
  // Spans are numbered from 1, in the order in which they are added.
  using Serial = std::uint32_t;

  // In lower case.
  struct Ids {
    std::string_view trace;
    std::string_view span;
    std::string_view parent;
  };

  // `service` is any number that the spans of one service share.
  void add(const Ids& ids, std::uint32_t service, bool is_server);
  // After the last of those. Gives the number of spans whose parent is not among them.
  std::uint64_t link();

  bool is_linked() const { return !roots_.empty(); }
  Serial size() const { return static_cast<Serial>(nodes_.size()); }
  // 0 for none.
  Serial parent(Serial span) const { return nodes_[span - 1].parent; }
  // 1 for a root.
  std::uint32_t depth(Serial span) const { return nodes_[span - 1].depth; }
  // A root is its own.
  Serial root(Serial span) const { return roots_[span - 1]; }

 private:
  struct Node {
    std::uint64_t key;
    // 0 for a root.
    std::uint64_t parent_key;
    std::uint32_t service;
    bool is_server;
    Serial parent = 0;
    std::uint32_t depth = 0;
  };

  Serial find(std::uint64_t key) const;
  Serial find_parent(const Node& node) const;
  void set_depths_and_roots();

  std::deque<Node> nodes_;
  // As `nodes_`, once they are linked.
  std::vector<Serial> roots_;
  // By key, and a server that shares its key also by that and its service.
  boost::unordered_flat_map<std::uint64_t, Serial> serials_;
};

}  // namespace dtq::spans
