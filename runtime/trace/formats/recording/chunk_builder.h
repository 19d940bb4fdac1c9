#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/string_pool.h"
#include "runtime/trace/formats/recording/chunk_index.h"
#include "runtime/trace/formats/recording/track.h"

namespace dtq::recording {

// What is kept of a probe's firings.
struct Selection {
  ColumnMask columns = 0;
  bool memory = false;
};

// Gathers rows into a chunk. It holds copies of all that it needs, so any thread may encode it.
class ChunkBuilder {
 public:
  // `fields` are by column. One without a name belongs to no signature, and is left out.
  void add(const Batch& batch, std::size_t row, const Selection& selection,
           const std::vector<Field>& fields, const StringPool& strings);
  void advance(Time origin, Time watermark);

  // Whether it has been given any row or time.
  bool has_content() const { return has_content_; }
  bool is_full() const;

  // Appends the section.
  void put(std::string& out, BlockPacker& packer) const;

 private:
  // Tells of each distinct string once.
  class Dictionary {
   public:
    Word number_of(std::string_view text, std::size_t& bytes);
    void put(std::string& out) const;

   private:
    std::string_view text_at(std::size_t number) const {
      return std::string_view(texts_).substr(ends_[number], ends_[number + 1] - ends_[number]);
    }

    // One after the other, since a string for each would cost more than all else in a recording.
    std::string texts_;
    std::vector<std::size_t> ends_ = {0};
    // By their hashes. A text whose hash is taken has the next that is free.
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> numbers_;
  };

  struct StoredColumn {
    BlockKind kind;
    std::string name;
    Dictionary dictionary = {};
    // By lane, the place in `tracks_`.
    std::map<std::uint32_t, std::uint32_t> tracks = {};
  };

  struct Track {
    BlockKind kind;
    Dictionary* dictionary;
    TrackBuilder values = {};
  };

  // For each of a batch's own columns, one more than the place in `tracks_`, or 0.
  using TrackPlaces = std::array<std::uint32_t, max_columns>;
  using ThreadKey = std::tuple<std::uint32_t, std::int32_t, std::int32_t, StringId>;

  struct RecentLane {
    ThreadKey thread = {};
    std::optional<ProbeId> probe = {};
    std::uint32_t lane = 0;
  };

  std::uint32_t find_lane(const Row& row, const StringPool& strings);
  std::uint32_t look_up_lane(const Row& row, const StringPool& strings);
  std::uint32_t find_track(std::uint32_t lane, std::size_t column, BlockKind kind,
                           std::string_view name);
  std::uint32_t find_track(std::uint32_t lane, std::size_t column, const Field& field);
  void add_order(std::uint32_t lane, Time time);
  void add_value(std::uint32_t place, std::uint32_t row, Word value, const Batch& batch);
  void add_memory(std::uint32_t lane, const Batch& batch, std::span<const Region> regions);
  std::vector<std::uint64_t> values_of(const StoredColumn& column) const;
  std::string encode_column(const StoredColumn& column) const;

  ChunkIndex index_;
  bool has_content_ = false;
  boost::unordered_flat_map<ThreadKey, std::uint32_t> threads_;
  boost::unordered_flat_map<std::pair<ProbeId, std::uint32_t>, std::uint32_t> lanes_;
  std::array<RecentLane, 256> recent_lanes_;
  std::vector<TrackPlaces> track_places_;
  std::map<std::size_t, StoredColumn> columns_;
  std::vector<Track> tracks_;
  std::string order_;
  std::vector<Time> steps_;
  Time last_time_ = 0;
  std::size_t rows_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace dtq::recording
