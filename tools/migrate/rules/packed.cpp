// Operations on the two halves or the four bytes of a word.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_packed(rule_table &table) {
  table.use_part("bits");
  for (const auto &[lanes, bits] : {std::pair<std::string, std::string>{"2", "16"}, {"4", "8"}}) {
    const std::string signed_lane = "int" + bits + "_t", unsigned_lane = "u" + signed_lane;
    // `result` is an expression of the lanes a and b, as ints. Its low bits are kept.
    const auto add = [&](const std::string &name, const std::string &lane, const std::string &result,
                         const std::string &combine = "packed") {
      const bool is_binary = !name.starts_with("neg") && name != "abs" && name != "absss";
      table.rewrite("__v" + name + lanes,
                    "cu::" + combine + "<" + lane +
                        (is_binary ? ">($0, $1, [](int a, int b)" : ">($0, 0, [](int a, int)") +
                        " { return " + result + "; })");
    };
    const auto clamped = [](const std::string &lane, const std::string &value) {
      return "cu::clamped<" + lane + ">(" + value + ")";
    };

    add("add", unsigned_lane, "a + b");
    add("sub", unsigned_lane, "a - b");
    add("neg", signed_lane, "-a");
    add("abs", signed_lane, "sycl::abs(a)");
    add("negss", signed_lane, clamped(signed_lane, "-a"));
    add("absss", signed_lane, clamped(signed_lane, "sycl::abs(a)"));
    add("haddu", unsigned_lane, "(a + b) / 2");
    for (const auto &[sign, lane] :
         {std::pair<std::string, std::string>{"s", signed_lane}, {"u", unsigned_lane}}) {
      add("add" + sign + "s", lane, clamped(lane, "a + b"));
      add("sub" + sign + "s", lane, clamped(lane, "a - b"));
      add("max" + sign, lane, "sycl::max(a, b)");
      add("min" + sign, lane, "sycl::min(a, b)");
      add("avg" + sign, lane, "(a + b + (a + b < 0 ? -1 : 1)) / 2");
      add("absdiff" + sign, lane, "sycl::abs(a - b)");
      add("sad" + sign, lane, "sycl::abs(a - b)", "summed");
      for (const auto &[name, test] : {std::pair<std::string, std::string>{"lt" + sign, "a < b"},
                                       {"le" + sign, "a <= b"},
                                       {"gt" + sign, "a > b"},
                                       {"ge" + sign, "a >= b"},
                                       {"eq", "a == b"},
                                       {"ne", "a != b"}}) {
        add("set" + name, lane, test + " ? 1 : 0");
        add("cmp" + name, lane, test + " ? -1 : 0");
      }
    }
  }
}

} // namespace falx::migrate
