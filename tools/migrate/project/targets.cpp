#include "migrate/project/targets.hpp"

#include <fnmatch.h>

namespace falx::migrate {
namespace {

class planner {
public:
  void add_objects(const build_step &step) {
    if (step.makes == build_step::product::nothing)
      objects_[step.output]; // Such as the object of a device link, which SYCL does without.
    if (step.makes != build_step::product::objects)
      return;
    for (const unit &each : step.units) {
      const fs::path usual = step.directory / each.file.filename().replace_extension(".o");
      objects_[step.output.empty() ? usual : step.output] = {add_unit(each)};
    }
  }

  void add_target(const build_step &step) {
    if (step.makes == build_step::product::objects || step.makes == build_step::product::nothing ||
        (step.units.empty() && step.linked.empty()))
      return;
    const fs::path output = step.output.empty() ? step.directory / "a.out" : step.output;
    auto made = std::ranges::find(plan_.targets, output, &target::output); // An archive may grow in steps.
    if (made == plan_.targets.end())
      made = plan_.targets.insert(made, {step.makes, output});
    for (const unit &each : step.units)
      add_once(*made, add_unit(each));
    for (const std::string &input : step.linked)
      if (!add_objects_to(*made, input))
        made->libraries.push_back(input);
  }

  build_plan finish() {
    for (target &each : plan_.targets)
      for (std::string &library : each.libraries)
        library = own_library(library).value_or(library);
    return std::move(plan_);
  }

private:
  static void add_once(target &to, std::size_t place) {
    if (std::ranges::count(to.units, place) == 0)
      to.units.push_back(place);
  }

  std::size_t add_unit(unit added) {
    std::erase_if(added.flags, [](const std::string &flag) { return tools::matches(flag, "-l* -L*"); });
    const auto same = std::ranges::find_if(plan_.units, [&](const unit &each) {
      return each.file == added.file && each.flags == added.flags && each.is_cuda == added.is_cuda;
    });
    const std::size_t place = same - plan_.units.begin();
    if (same == plan_.units.end())
      plan_.units.push_back(std::move(added));
    return place;
  }

  /// False if the input is none of the build's objects. It may be a pattern, as in `*.o`.
  bool add_objects_to(target &made, const fs::path &input) {
    if (input.is_relative() || !tools::matches(input.extension().string(), ".o .obj"))
      return false;
    bool is_known =
        input.filename() == "cmake_device_link.o" || input.string().ends_with("_intermediate_link.o");
    for (const auto &[object, units] : objects_) {
      if (object.parent_path() != input.parent_path() ||
          (object != input && fnmatch(input.filename().c_str(), object.filename().c_str(), 0) != 0))
        continue;
      is_known = true;
      for (const std::size_t place : units)
        add_once(made, place);
    }
    if (!is_known && !fs::exists(input))
      throw std::runtime_error(made.output.filename().string() + " links " + input.filename().string() +
                               ", which no known compiler makes; record the build with --intercept");
    return is_known;
  }

  /// The target for which `-lNAME` stands.
  std::optional<std::string> own_library(const std::string &flag) const {
    const std::optional<std::string> name = tools::after("-l", flag);
    for (const target &each : plan_.targets)
      if (name && each.kind != build_step::product::program &&
          each.output.filename().string().starts_with("lib" + *name + '.'))
        return each.output;
    return std::nullopt;
  }

  build_plan plan_;
  std::map<fs::path, std::vector<std::size_t>> objects_;
};

} // namespace

build_plan plan_of(const std::vector<build_step> &steps) {
  planner found;
  for (const build_step &step : steps)
    found.add_objects(step);
  for (const build_step &step : steps)
    found.add_target(step);
  return found.finish();
}

} // namespace falx::migrate
