#include "stdlib/descriptor_table.h"

#include <array>
#include <limits>
#include <optional>

namespace dtq {

// A binary tree over the bits of the number, in which null stands for no descriptors.
struct DescriptorTable::Node {
  Descriptor descriptor = {};
  std::array<Link, 2> halves = {};
  // What an exec leaves of this tree, once asked for, if that is not the tree itself. Many children
  // of one process execute.
  mutable std::optional<Link> after_exec = {};
  mutable bool is_kept_by_exec = false;

  static Link join(const Link& low, const Link& high) {
    return low || high ? std::make_shared<Node>(Node{.halves = {low, high}}) : nullptr;
  }

  static Link executed(const Link& tree) {
    if (!tree || tree->is_kept_by_exec) {
      return tree;
    }
    if (tree->descriptor.file) {
      return tree->descriptor.closes_on_exec ? nullptr : tree;
    }
    if (!tree->after_exec) {
      const std::array halves = {executed(tree->halves[0]), executed(tree->halves[1])};
      if (halves == tree->halves) {
        tree->is_kept_by_exec = true;
        return tree;
      }
      tree->after_exec = join(halves[0], halves[1]);
    }
    return *tree->after_exec;
  }

  // With `closes_on_exec` set or cleared throughout. Many children of one process do so.
  mutable std::array<std::weak_ptr<const Node>, 2> marked_copies = {};

  static Link marked(const Link& tree, bool closes) {
    if (!tree) {
      return tree;
    }
    Link copy = tree->marked_copies[closes ? 1 : 0].lock();
    if (!copy) {
      copy = tree->descriptor.file
                 ? std::make_shared<Node>(
                       Node{{tree->descriptor.file, closes, tree->descriptor.is_closing}})
                 : join(marked(tree->halves[0], closes), marked(tree->halves[1], closes));
      tree->marked_copies[closes ? 1 : 0] = copy;
    }
    return copy;
  }
};

const Descriptor* DescriptorTable::find(Word number) const {
  const Node* node = number >= 0 && number < size_ ? root_.get() : nullptr;
  for (Word bit = size_ / 2; node != nullptr && bit > 0; bit /= 2) {
    node = node->halves[(number & bit) != 0 ? 1 : 0].get();
  }
  return node != nullptr ? &node->descriptor : nullptr;
}

DescriptorTable::Link DescriptorTable::changed(const Link& tree, Word start, Word size, Word first,
                                               Word last, const Change& change) {
  if (last < start || first >= start + size) {
    return tree;
  }
  if (first <= start && last >= start + size - 1) {
    return change(tree);
  }
  const auto half = [&](int which) {
    return changed(tree ? tree->halves[which] : nullptr, start + (which * size / 2), size / 2,
                   first, last, change);
  };
  return Node::join(half(0), half(1));
}

void DescriptorTable::change(Word first, Word last, const Change& change) {
  root_ = changed(root_, 0, size_, first, last, change);
}

void DescriptorTable::set(Word number, const Descriptor& descriptor) {
  for (; descriptor.file && number >= size_ && number <= std::numeric_limits<int>::max();
       size_ *= 2) {
    root_ = Node::join(root_, nullptr);
  }
  change(number, number, [&](const Link& /*old*/) {
    return descriptor.file ? std::make_shared<Node>(Node{descriptor}) : nullptr;
  });
}

void DescriptorTable::erase_between(Word first, Word last) {
  change(first, last, [](const Link& /*old*/) { return nullptr; });
}

void DescriptorTable::set_close_on_exec(Word first, Word last, bool closes) {
  change(first, last, [closes](const Link& old) { return Node::marked(old, closes); });
}

void DescriptorTable::execute() {
  root_ = Node::executed(root_);
}

}  // namespace dtq
