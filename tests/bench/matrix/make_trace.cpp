// Writes a made-up trace of about that many megabytes, laid out as its real producers do it.
//
//   make_trace FORMAT MEGABYTES [SEED]
//
// The logs are all of one web service, whose 64 threads each tell of a request's start and its end.
// A thread takes the time before it writes, so the records are a little out of order.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <utility>

namespace {

// In microseconds: 2026-03-01, at noon.
constexpr std::uint64_t origin = 1'772'366'400'000'000;
constexpr std::uint64_t second = 1'000'000;

class Writer {
 public:
  Writer(std::uint64_t size, std::uint64_t seed) : size_(size), random_(seed) {}

  template <typename... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    const std::string text = fmt::format(format, std::forward<Values>(values)...);
    written_ += std::fwrite(text.data(), 1, text.size(), stdout);
  }
  std::uint64_t size() const { return size_; }
  bool wants_more(double share = 1) const {
    return static_cast<double>(written_) < share * static_cast<double>(size_);
  }

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool chance(std::uint64_t percent) { return below(100) < percent; }
  // From 1, with small numbers the most likely.
  std::uint64_t skewed(double limit) {
    return static_cast<std::uint64_t>(
        std::pow(limit, static_cast<double>(below(1 << 20)) / 0x1p20));
  }
  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[skewed(static_cast<double>(choices.size()) + 1) - 1];
  }

 private:
  std::uint64_t size_;
  std::uint64_t written_ = 0;
  std::mt19937_64 random_;
};

struct Record {
  std::uint64_t time = 0;
  bool is_end = true;
  std::uint64_t tid = 0;
  std::string_view service, method, agent;
  std::string path, id;
  // Empty if there is none.
  std::string_view user, error;
  std::uint64_t status = 0, bytes = 0, duration = 0;

  std::string_view event() const { return is_end ? "end" : "start"; }
  std::string_view level() const { return error.empty() ? "info" : "error"; }
  std::tm date() const { return fmt::gmtime(static_cast<std::time_t>(time / second)); }
  std::string iso_date() const { return fmt::format("{:%FT%T}.{:06}Z", date(), time % second); }
};

void begin_request(Writer& out, Record& record) {
  record.service = out.one_of({"catalogue", "cart", "search", "checkout", "accounts", "reviews",
                               "shipping", "recommendations", "media", "billing"});
  record.method = out.one_of({"GET", "GET", "POST", "PUT", "DELETE"});
  record.path =
      fmt::format("/api/v2/{}/{}{}", out.one_of({"items", "orders", "users", "baskets"}),
                  out.skewed(50'000), out.one_of({"", "?page=2", "?sort=price&limit=50"}));
  record.agent = out.one_of(
      {"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
       "Chrome/122.0.0.0 Safari/537.36",
       "okhttp/4.12.0", "Mozilla/5.0 (X11; Linux x86_64; rv:123.0) Gecko/20100101 Firefox/123.0"});
  record.user = out.chance(60) ? out.one_of({"ann", "Zoë", "li wei", "O'Brien", "Søren"}) : "";
  record.error = "";
}

void end_request(Writer& out, Record& record) {
  record.error = out.chance(3) ? "no row for \"id\", in\n  orders.py, line 214" : "";
  record.status = record.error.empty() ? (out.chance(90) ? 200 : 404) : 500;
  record.bytes = out.skewed(200'000);
}

void for_each_record(Writer& out, const std::function<void(const Record&)>& write) {
  std::array<Record, 64> threads;
  for (std::uint64_t now = origin; out.wants_more(); now += out.below(200)) {
    const std::size_t thread = out.below(threads.size());
    Record& record = threads[thread];
    const std::uint64_t time = std::max({origin, record.time + 1, now - out.below(300)});
    record.duration = time - record.time;
    record.time = time;
    record.tid = 4100 + thread;
    record.is_end = !record.is_end;
    record.id = fmt::format("{:016x}", out.below(1'500'000) * 0x9e37'79b9'7f4a'7c15);
    (record.is_end ? end_request : begin_request)(out, record);
    write(record);
  }
}

std::string quoted(std::string_view text, std::string_view quote, std::string_view line_end) {
  std::string result = "\"";
  for (const char& c : text) {
    result += c == '"' ? quote : (c == '\n' ? line_end : std::string_view(&c, 1));
  }
  return result + '"';
}
std::string escaped(std::string_view text) {
  return quoted(text, "\\\"", "\\n");
}

void write_json_lines(Writer& out) {
  for_each_record(out, [&](const Record& r) {
    out.print(R"({{"time":"{}","level":"{}","event":"{}","tid":{},"service":"{}","span":"{}",)",
              r.iso_date(), r.level(), r.event(), r.tid, r.service, r.id);
    out.print(R"("http":{{"method":"{}","path":"{}")", r.method, r.path);
    if (r.is_end) {
      out.print(R"(,"status":{},"bytes":{}}},"duration_us":{})", r.status, r.bytes, r.duration);
    } else {
      out.print(R"(,"headers":{{"user-agent":"{}","accept":"*/*"}}}})", r.agent);
    }
    if (!r.user.empty()) {
      out.print(R"(,"user":{{"name":"{}","roles":["buyer"{}]}})", r.user,
                out.chance(20) ? R"(,"staff")" : "");
    }
    if (!r.error.empty()) {
      out.print(R"(,"error":{{"type":"LookupError","text":{}}})", escaped(r.error));
    }
    out.print(",\"msg\":{}}}\n",
              escaped(r.is_end ? "request served" : "handling \"" + r.path + '"'));
  });
}

void write_csv(Writer& out) {
  out.print("time,level,event,tid,service,span,method,path,status,duration_us,user,agent,error\n");
  for_each_record(out, [&](const Record& r) {
    out.print("{},{},{},{},{},{},{},{},", r.iso_date(), r.level(), r.event(), r.tid, r.service,
              r.id, r.method, r.path);
    out.print("{},{},\"{}\",{}\n", r.is_end ? fmt::format("{},{}", r.status, r.duration) : ",",
              r.user, r.agent, r.error.empty() ? "" : quoted(r.error, "\"\"", "\n"));
  });
}

void write_logfmt(Writer& out) {
  for_each_record(out, [&](const Record& r) {
    out.print("time={} level={} event={} tid={} service={} span={} method={} path=\"{}\"",
              r.iso_date(), r.level(), r.event(), r.tid, r.service, r.id, r.method, r.path);
    if (r.is_end) {
      out.print(" status={} duration_us={}", r.status, r.duration);
    }
    out.print(" msg={}\n", escaped(r.error.empty() ? "request served" : r.error));
  });
}

// An error goes on over a second line.
void write_syslog(Writer& out) {
  for_each_record(out, [&](const Record& r) {
    out.print("{:%FT%T}.{:06}+00:00 web-1 {}[{}]: {} {} {} {} {}\n", r.date(), r.time % second,
              r.service, r.tid, r.event(), r.id, r.method, r.path, r.error);
  });
}

void write_access_log(Writer& out) {
  for_each_record(out, [&](const Record& r) {
    if (r.is_end) {
      out.print("10.{}.{}.{} - - [{:%d/%b/%Y:%T} +0000] \"{} {} HTTP/1.1\" {} {} \"-\" \"{}\"\n",
                out.below(24), out.below(250), out.below(250), r.date(), r.method, r.path, r.status,
                r.bytes, r.agent);
    }
  });
}

// As the collector's file exporter writes them: a batch of one service to each line.
void write_otlp(Writer& out) {
  std::map<std::string_view, std::string> batches;
  const auto flush = [&](std::string_view service) {
    out.print(R"({{"resourceSpans":[{{"resource":{{"attributes":[{{"key":"service.name","value":)"
              R"({{"stringValue":"{}"}}}}]}},"scopeSpans":[{{"scope":{{}},"spans":[{}]}}]}}]}})"
              "\n",
              service, std::exchange(batches[service], "").substr(1));
  };
  for_each_record(out, [&](const Record& r) {
    if (!r.is_end) {
      return;
    }
    batches[r.service] += fmt::format(
        R"(,{{"traceId":"{0}{1:016x}","spanId":"{0}","name":"{2}","kind":2,"startTimeUnixNano":)"
        R"("{3}000","endTimeUnixNano":"{1}000","attributes":[{{"key":"url.path","value":)"
        R"({{"stringValue":"{4}"}}}},{{"key":"status","value":{{"intValue":"{5}"}}}}],"status":{{}}}})",
        r.id, r.time, r.method, r.time - r.duration, r.path, r.status);
    if (batches[r.service].size() > 100'000) {
      flush(r.service);
    }
  });
}

// As Zipkin's API gives them: one list.
void write_zipkin(Writer& out) {
  const char* separator = "[";
  for_each_record(out, [&](const Record& r) {
    if (r.is_end) {
      out.print(R"({6}{{"traceId":"{0}{1:016x}","id":"{0}","kind":"SERVER","name":"{2}",)"
                R"("timestamp":{1},"duration":{3},"localEndpoint":{{"serviceName":"{4}"}},)"
                R"("tags":{{"url.path":"{5}","status":"{7}"}}}})",
                r.id, r.time - r.duration, r.method, r.duration, r.service, r.path,
                std::exchange(separator, ","), r.status);
    }
  });
  out.print("]\n");
}

// As Jaeger's API gives them: each trace has its spans, and then its processes.
void write_jaeger(Writer& out) {
  const char* separator = R"({"data":[)";
  for_each_record(out, [&](const Record& r) {
    if (r.is_end) {
      out.print(R"({6}{{"traceID":"{0}{1:016x}","spans":[{{"traceID":"{0}{1:016x}","spanID":"{0}",)"
                R"("operationName":"{2}","references":[],"startTime":{1},"duration":{3},"tags":[)"
                R"({{"key":"url.path","type":"string","value":"{5}"}},{{"key":"status","type":)"
                R"("int64","value":{7}}}],"logs":[],"processID":"p1","warnings":null}}],)"
                R"("processes":{{"p1":{{"serviceName":"{4}","tags":[]}}}},"warnings":null}})",
                r.id, r.time - r.duration, r.method, r.duration, r.service, r.path,
                std::exchange(separator, ","), r.status);
    }
  });
  out.print("]}}\n");
}

// A packet for each track, and one for each begin and end. The numbers are those of Perfetto's
// TracePacket, TrackDescriptor and TrackEvent.
void write_perfetto(Writer& out) {
  using protozero::pbf_writer;
  const auto write_packet = [&](const std::function<void(pbf_writer&)>& fill) {
    std::string bytes;
    pbf_writer trace(bytes);
    pbf_writer packet(trace, 1);
    packet.add_uint32(10, 1);
    fill(packet);
    packet.commit();
    out.print("{}", bytes);
  };
  for (std::int32_t tid = 4100; tid < 4164; ++tid) {
    write_packet([&](pbf_writer& packet) {
      pbf_writer track(packet, 60);
      track.add_uint64(1, tid);
      pbf_writer thread(track, 4);
      thread.add_int32(1, 4100);
      thread.add_int32(2, tid);
    });
  }
  for_each_record(out, [&](const Record& r) {
    write_packet([&](pbf_writer& packet) {
      packet.add_uint64(8, (r.time - origin) * 1000);
      pbf_writer event(packet, 11);
      event.add_enum(9, r.is_end ? 2 : 1);
      event.add_uint64(11, r.tid);
      if (!r.is_end) {
        event.add_string(23, std::string(r.service));
        for (const auto& [name, text] : {std::pair("path", r.path), std::pair("id", r.id)}) {
          pbf_writer annotation(event, 4);
          annotation.add_string(10, name);
          annotation.add_string(6, text);
        }
      }
    });
  });
}

// torch.profiler writes all the operators first. Then comes each kernel with the call that launched
// it, and a flow between them.
void write_pytorch(Writer& out) {
  const auto slice = [&](std::string_view category, std::string_view name, int thread,
                         std::uint64_t time, std::uint64_t length, const std::string& arguments) {
    out.print(
        "  {{\n    \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n"
        "    \"ts\": {}.{:03}, \"dur\": {}.{:03},\n    \"args\": {{\n      {}\n    }}\n  }},\n",
        category, name, thread == 7 ? 0 : thread, thread, time / 1000, time % 1000, length / 1000,
        length % 1000, arguments);
  };
  const auto flow = [&](char phase, std::uint64_t id, int thread, std::uint64_t time) {
    out.print(
        "  {{\n    \"ph\": \"{}\", \"id\": {}, \"pid\": {}, \"tid\": {}, \"ts\": {}.{:03},\n"
        "    \"cat\": \"ac2g\", \"name\": \"ac2g\"{}\n  }},\n",
        phase, id, thread == 7 ? 0 : thread, thread, time / 1000, time % 1000,
        phase == 'f' ? R"(, "bp": "e")" : "");
  };
  const auto start_of = [](std::uint64_t launch) {
    return 4'000'000'000'000'000 + (launch * 90'000);
  };
  out.print("{{\n  \"schemaVersion\": 1,\n  \"deviceProperties\": [],\n  \"traceEvents\": [\n");
  std::uint64_t launches = 0;
  for (; out.wants_more(0.38); ++launches) {
    for (std::uint64_t depth = 0; depth < 2; ++depth) {
      slice(
          "cpu_op",
          out.one_of({"aten::linear", "aten::addmm", "aten::empty", "aten::relu_", "aten::copy_",
                      "aten::layer_norm", "aten::softmax", "aten::bmm", "aten::as_strided"}),
          900, start_of(launches) + (depth * 5000), 60'000 - (depth * 20'000) + out.below(9000),
          fmt::format(R"("External id": {},"Record function id": 0, "Input Dims": [[{}, 768], []],)"
                      R"( "Input type": ["float", "Scalar"], "Ev Idx": {})",
                      launches + 1, out.skewed(4096), (2 * launches) + depth));
    }
  }
  for (std::uint64_t launch = 0; launch < launches; ++launch) {
    const std::uint64_t time = start_of(launch) + 100'000 + out.below(20'000);
    slice(
        "kernel",
        fmt::format("void at::native::{}<4, Functor{}<float>, at::detail::Array<char*, 3> >(int)",
                    out.one_of({"vectorized_elementwise_kernel", "reduce_kernel"}), out.skewed(90)),
        7, time, 1000 + out.skewed(60'000),
        fmt::format(
            "\"External id\": {0},\n      \"queued\": 0, \"device\": 0, \"context\": 1,\n"
            "      \"stream\": 7, \"correlation\": {0},\n      \"registers per thread\": 47,\n"
            "      \"shared memory\": 0,\n      \"blocks per SM\": {1}.5,\n"
            "      \"grid\": [{1}, 1, 1],\n      \"block\": [256, 1, 1]",
            launch + 1, out.skewed(900)));
    flow('f', launch + 1, 7, time);
    slice("cuda_runtime", "cudaLaunchKernel", 900, start_of(launch) + 20'000,
          3000 + out.below(4000),
          fmt::format("\"External id\": {0},\n      \"cbid\": 211, \"correlation\": {0}",
                      launch + 1));
    flow('s', launch + 1, 900, start_of(launch) + 20'000);
  }
  out.print(
      "  {{\n    \"name\": \"process_name\", \"ph\": \"M\", \"ts\": 0, \"pid\": 900, \"tid\": 0,\n"
      "    \"args\": {{\n      \"name\": \"python\"\n    }}\n  }}\n  ]\n}}\n");
}

// A call up to where strace may break it off, and the rest.
std::pair<std::string, std::string> make_call(Writer& out) {
  const std::string path =
      fmt::format("\"/srv/shop/{}/part_{}.py\"",
                  out.one_of({"items", "orders", "lib/site-packages"}), out.skewed(5000));
  const std::uint64_t fd = 2 + out.skewed(40);
  const std::uint64_t size = out.skewed(60'000);
  switch (out.skewed(9)) {
    case 1:
      return {
          fmt::format("read({}, ", fd),
          fmt::format(R"("import os\nfrom \"shop\" import \303\251tal"..., 65536) = {})", size)};
    case 2:
      return {fmt::format("newfstatat(AT_FDCWD, {}, ", path),
              fmt::format("{{st_mode=S_IFREG|0644, st_size={}, ...}}, 0) = 0", size)};
    case 3:
      return {
          fmt::format("openat(AT_FDCWD, {}, O_RDONLY|O_CLOEXEC", path),
          out.chance(30) ? ") = -1 ENOENT (No such file or directory)" : fmt::format(") = {}", fd)};
    case 4:
      return {fmt::format("close({}", fd), ")                = 0"};
    case 5:
      return {fmt::format("futex({:#x}, FUTEX_WAKE_PRIVATE, 1", 0x55d0'c2a4'1000 + (8 * size)),
              ") = 1"};
    case 6:
      return {fmt::format("mmap(NULL, {}, PROT_READ|PROT_WRITE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0",
                          size),
              fmt::format(") = {:#x}", 0x7f3c'9a00'0000 + (4096 * size))};
    default:
      return {fmt::format(R"(write({}, "HTTP/1.1 200 OK\r\nContent-Type: t"..., {})", fd, size),
              fmt::format(") = {}", size)};
  }
}

// Of `strace -f -ttt -T -o FILE`, with eight threads.
void write_strace(Writer& out) {
  struct Broken {
    std::string rest;
    std::uint64_t since;
  };
  std::map<std::uint64_t, Broken> broken;
  for (std::uint64_t now = origin; out.wants_more(); now += 20 + out.below(60)) {
    const std::uint64_t tid = 4100 + out.below(8);
    out.print("{}  {}.{:06} ", tid, now / second, now % second);
    if (const auto call = broken.extract(tid)) {
      out.print("{} <0.{:06}>\n", call.mapped().rest, now - call.mapped().since);
      continue;
    }
    const auto [start, rest] = make_call(out);
    if (out.chance(15)) {
      out.print("{} <unfinished ...>\n", start);
      broken[tid] = {fmt::format("<... {} resumed>{}", start.substr(0, start.find('(')), rest),
                     now};
    } else {
      out.print("{}{} <0.{:06}>\n", start, rest, 4 + out.below(15));
    }
  }
}

// A program of 5,000 functions. Each calls three others, and one of them most often.
void write_folded(Writer& out) {
  while (out.wants_more()) {
    out.print("shop`main.main");
    std::uint64_t name = out.skewed(50);
    for (std::uint64_t depth = 7 + out.below(24); depth > 0; --depth) {
      out.print(";shop`example.com/shop/part{}.(*Server).step{}", name % 40, name);
      name = ((name * 31) + (out.skewed(4) * 977)) % 5000;
    }
    out.print(" {}\n", 1 + out.below(4));
  }
}

// Of one thread, as py-spy writes it.
void write_speedscope(Writer& out) {
  out.print(R"({{"$schema":"https://www.speedscope.app/file-format-schema.json","profiles":[)"
            R"({{"type":"sampled","name":"main","unit":"seconds","startValue":0,"samples":[[0])");
  std::uint64_t samples = 0;
  for (; out.wants_more(0.95); ++samples) {
    out.print(",[0");
    std::uint64_t name = out.skewed(50);
    for (std::uint64_t depth = 7 + out.below(24); depth > 0; --depth) {
      out.print(",{}", name);
      name = ((name * 31) + (out.chance(3) ? 977 : 0)) % 5000;
    }
    out.print("]");
  }
  out.print(R"(],"endValue":{},"weights":[0.01)", (samples / 100) + 1);
  for (; samples > 0; --samples) {
    out.print(",0.01");
  }
  out.print(R"(]}}],"shared":{{"frames":[{{"name":"main"}})");
  for (int name = 1; name < 5000; ++name) {
    out.print(R"(,{{"name":"step{0}","file":"part{1}.py","line":{0}}})", name, name % 40);
  }
  out.print("]}}}}\n");
}

// As Node writes it with --cpu-prof: a tree of calls, and then the leaf and the delay of each
// sample.
void write_cpuprofile(Writer& out) {
  constexpr std::uint64_t nodes = 4999;
  const char* separator = R"({"nodes":[)";
  for (std::uint64_t id = 1; id <= nodes; ++id) {
    out.print(
        R"({0}{{"id":{1},"callFrame":{{"functionName":"{2}","scriptId":"{3}","url":)"
        R"("file:///srv/shop/part{3}.js","lineNumber":{1},"columnNumber":2}},"children":[{4}]}})",
        std::exchange(separator, ","), id, id == 1 ? "(root)" : fmt::format("step{}", id), id % 40,
        2 * id < nodes ? fmt::format("{},{}", 2 * id, (2 * id) + 1) : "");
  }
  std::uint64_t samples = 1;
  out.print(R"(],"startTime":{},"samples":[2)", origin);
  for (; out.wants_more(0.43); ++samples) {
    out.print(",{}", 1 + out.skewed(nodes - 2));
  }
  out.print(R"(],"endTime":{},"timeDeltas":[1000)", origin + (samples * 1200));
  for (; samples > 1; --samples) {
    out.print(",{}", 1000 + out.below(200));
  }
  out.print("]}}\n");
}

template <typename... Numbers>
std::string bytes_of(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

std::string sized(const std::string& text) {
  return bytes_of(text.size()) + text;
}

// The head of a trace.dat of version 6, up to the table of its CPUs; see trace-cmd.dat.v6(5).
std::string trace_dat_head(std::uint32_t page_size, std::uint32_t cpus) {
  using namespace std::string_literals;
  const auto field = [](std::string_view declaration, int offset, int size) {
    return fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n", declaration, offset,
                       size, !declaration.starts_with('u'));
  };
  const auto event = [&](std::string_view name, int id, const std::string& last,
                         std::string_view print) {
    return sized(fmt::format("name: {}\nID: {}\nformat:\n{}{}\n{}{}\nprint fmt: {}\n", name, id,
                             field("unsigned short common_type", 0, 2),
                             field("int common_pid", 4, 4), field("long id", 8, 8), last, print));
  };
  return "\x17\x08\x44tracing6\0\0\x08"s + bytes_of(page_size) + "header_page\0"s +
         sized(field("u64 timestamp", 0, 8) + field("local_t commit", 8, 8) +
               field("int overwrite", 8, 1) + field("char data", 16, 4080)) +
         "header_event\0"s + sized("\n") + bytes_of(0, 1) + "raw_syscalls\0"s + bytes_of(2) +
         event("sys_enter", 1, field("unsigned long args[6]", 16, 48),
               R"("NR %ld %lx", REC->id, REC->args[0])") +
         event("sys_exit", 2, field("long ret", 16, 8), R"("NR %ld = %ld", REC->id, REC->ret)") +
         bytes_of(0, 0) + sized("4100 writer\n4101 reader\n4102 opener\n4103 contend\n") +
         bytes_of(cpus) + "flyrecord\0"s;
}

// Of raw_syscalls on two CPUs, each of which has two threads. It is not recorded, since
// `trace-cmd record` changes the machine's settings.
void write_trace_dat(Writer& out) {
  constexpr std::uint32_t page_size = 4096;
  constexpr std::uint32_t cpus = 2;
  constexpr std::uint64_t calls_in_page = 42;
  const std::uint64_t pages = out.size() / cpus / page_size;
  std::string head = trace_dat_head(page_size, cpus);
  for (std::uint64_t cpu = 0; cpu < cpus; ++cpu) {
    head += bytes_of((1 + (cpu * pages)) * page_size, pages * page_size);
  }
  head.resize(page_size);
  out.print("{}", head);
  for (std::uint64_t index = 0; index < cpus * pages; ++index) {
    const auto tid = static_cast<std::uint32_t>(4100 + (2 * (index / pages)) + out.below(2));
    std::string page = bytes_of(1000 * (second + (100 * (index % pages))), calls_in_page * 96);
    // An event begins with its length in words, and above that the time since the last.
    const auto start = [&](std::uint32_t words, std::uint32_t type) {
      return bytes_of(static_cast<std::uint32_t>(words | ((200 + out.below(900)) << 5)), type, tid);
    };
    for (std::uint64_t call = 0; call < calls_in_page; ++call) {
      const std::uint64_t number = out.skewed(12) - 1;
      page += start(16, 1) + bytes_of(number, 2 + out.skewed(40), std::array<std::uint64_t, 5>());
      page += start(6, 2) + bytes_of(number, out.skewed(60'000));
    }
    page.resize(page_size);
    out.print("{}", page);
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): any failure may end it
  const std::map<std::string_view, void (*)(Writer&)> formats = {
      {"jsonl", write_json_lines},   {"csv", write_csv},
      {"logfmt", write_logfmt},      {"syslog", write_syslog},
      {"access", write_access_log},  {"otlp", write_otlp},
      {"zipkin", write_zipkin},      {"jaeger", write_jaeger},
      {"perfetto", write_perfetto},  {"speedscope", write_speedscope},
      {"pytorch", write_pytorch},    {"strace", write_strace},
      {"folded", write_folded},      {"cpuprofile", write_cpuprofile},
      {"trace.dat", write_trace_dat}};
  if (argc < 3 || !formats.contains(argv[1])) {
    fmt::print(stderr, "usage: make_trace FORMAT MEGABYTES [SEED]\n");
    return 2;
  }
  // NOLINTNEXTLINE(misc-const-correctness): the function changes it
  Writer out(static_cast<std::uint64_t>(std::stod(argv[2]) * 1e6),
             argc > 3 ? std::stoull(argv[3]) : 1);
  formats.at(argv[1])(out);
  return 0;
}
